// Plays scripts in @xterm/headless. It reads a JSON list of scripts, and writes
// for each what the terminal shows after every step.
Buffer.poolSize = 0; // the graphemes addon misreads its tables from a pooled buffer
const { Terminal } = require("@xterm/headless");
const { UnicodeGraphemesAddon } = require("@xterm/addon-unicode-graphemes");

const attributes = ["isBold", "isDim", "isItalic", "isBlink", "isInverse", "isInvisible", "isStrikethrough", "isOverline"];

const color = (rgb, palette, value) => (rgb ? `#${value}` : palette ? `${value}` : "-");

function describe(cell) {
  const bits = attributes.reduce((sum, name, i) => sum | (cell[name]() ? 1 << i : 0), 0);
  const underline = cell.hasExtendedAttrs() && cell.extended.urlId ? "link" : cell.getUnderlineStyle();
  const fg = color(cell.isFgRGB(), cell.isFgPalette(), cell.getFgColor());
  const bg = color(cell.isBgRGB(), cell.isBgPalette(), cell.getBgColor());
  if (/^ ?$/.test(cell.getChars()) && !cell.isInverse()) return bg === "-" ? "" : bg;
  return `${cell.getChars() || " "},${fg},${bg},${bits},${underline}`;
}

function view(term) {
  const buffer = term.buffer.active;
  const rows = [];
  for (let y = 0; y < term.rows; y++) {
    const line = buffer.getLine(buffer.baseY + y);
    const cells = [];
    for (let x = 0; x < term.cols; x += Math.max(1, line.getCell(x).getWidth())) {
      const cell = describe(line.getCell(x));
      if (cell) cells.push(`${x}:${cell}`);
    }
    rows.push(cells.join("|"));
  }
  return [...rows, `cursor ${Math.min(buffer.cursorX, term.cols - 1)},${buffer.cursorY}`];
}

async function play([first, ...steps]) {
  const term = new Terminal({ cols: first.Cols, rows: first.Rows, allowProposedApi: true, reflowCursorLine: true, logLevel: "off" });
  term.loadAddon(new UnicodeGraphemesAddon());
  const views = [view(term)];
  for (const step of steps) {
    if (step.Cols) term.resize(step.Cols, step.Rows);
    else await new Promise((done) => term.write(Buffer.from(step.Output, "base64"), done));
    views.push(view(term));
  }
  return views;
}

// Node would print the whole minified library with the error.
process.on("uncaughtException", (error) => {
  console.error(error.stack);
  process.exit(1);
});

const scripts = JSON.parse(require("fs").readFileSync(0, "utf8"));
Promise.all(scripts.map(play)).then((views) => process.stdout.write(JSON.stringify(views)));

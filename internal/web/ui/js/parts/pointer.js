/** @import {Terminal} from "./terminal.js" */

// Numbered as in xterm's mouse reports.
const leftButton = 0;
const wheelUp = 64;
const wheelDown = 65;
const linesPerNotch = 3;

/**
 * Clicks, the wheel and swipes on a terminal.
 * @param {Terminal} terminal
 * @param {() => void} focus Gives the terminal the keyboard.
 */
export function pointer(terminal, focus) {
  let clicked = false;

  /**
   * @param {Element} screen
   * @param {{clientX: number, clientY: number}} at
   */
  function cellAt(screen, { clientX, clientY }) {
    const { left, top, width, height } = screen.getBoundingClientRect();
    const { cols = 1, rows = 1 } = terminal.screen ?? {};
    return { x: Math.floor(((clientX - left) / width) * cols), y: Math.floor(((clientY - top) / height) * rows) };
  }

  /** @param {MouseEvent} event */
  function click(event) {
    if (!getSelection()?.isCollapsed) return;
    const screen = /** @type {Element} */ (event.currentTarget);
    // The first click only gives it the keyboard. It is not for the program, which may have a dialog open.
    if (terminal.screen?.mouse && clicked) {
      terminal.type({ mouse: { ...cellAt(screen, event), button: leftButton } });
    }
    clicked = true;
    focus();
  }

  /**
   * Past the edge of the viewport, scrolling goes to the scrollback or to a full-screen program.
   * @param {HTMLElement} viewport
   */
  function scrollWith(viewport) {
    let travelled = 0;
    let touchY = 0;
    /**
     * @param {number} pixels
     * @param {{clientX: number, clientY: number}} at
     */
    const scroll = (pixels, at) => {
      const screen = viewport.firstElementChild;
      const room = pixels < 0 ? viewport.scrollTop : viewport.scrollHeight - viewport.clientHeight - viewport.scrollTop;
      if (!screen || !terminal.screen || room > 1) return;
      const { mouse, alternate, rows } = terminal.screen;
      const step = (screen.clientHeight / rows) * (mouse || alternate ? linesPerNotch : 1);
      const steps = Math.trunc((travelled + pixels) / step);
      travelled += pixels - steps * step;
      if (!mouse && !alternate) return terminal.scrollBy(steps);
      for (let notch = 0; notch < Math.abs(steps); notch++) {
        terminal.type({ mouse: { ...cellAt(screen, at), button: steps < 0 ? wheelUp : wheelDown } });
      }
    };
    /** @param {TouchEvent} event */
    const touched = ({ type, touches }) => {
      const touch = touches[0];
      if (!touch || touches.length > 1) return;
      if (type === "touchmove") scroll(touchY - touch.clientY, touch);
      touchY = touch.clientY;
    };
    viewport.addEventListener("wheel", (event) => scroll(event.deltaY, event), { passive: true });
    viewport.addEventListener("touchstart", touched, { passive: true });
    viewport.addEventListener("touchmove", touched, { passive: true });
  }

  return { click, scrollWith };
}

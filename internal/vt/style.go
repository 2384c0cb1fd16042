package vt

// Color is the default colour (zero), an entry of the palette, or an RGB value.
type Color uint32

const (
	directColor = 1 << 24
	colorBits   = 25
	colorMask   = 1<<colorBits - 1
)

// Indexed returns entry i of the palette.
func Indexed(i uint8) Color { return Color(i) + 1 }

// Direct returns a colour that no palette changes.
func Direct(c RGB) Color { return Color(c&0xffffff) | directColor }

// Index returns the palette entry, if the colour is one.
func (c Color) Index() (uint8, bool) { return uint8(c - 1), c != 0 && c&directColor == 0 }

// RGB returns the value of a direct colour.
func (c Color) RGB() (RGB, bool) { return RGB(c & 0xffffff), c&directColor != 0 }

// Attr is a set of text attributes.
type Attr uint16

const (
	Bold Attr = 1 << iota
	Faint
	Italic
	Blink
	Inverse
	Hidden
	Strike
	Overline
	protected // from selective erasure

	underlineShift = iota
	// UnderlineMask covers the underline's style, numbered as in SGR 4:n.
	UnderlineMask Attr = 7 << underlineShift
	// Underline is the plain, single underline.
	Underline Attr = 1 << underlineShift
)

// UnderlineStyle is 0 for none, then single, double, curly, dotted, dashed.
func (a Attr) UnderlineStyle() int { return int(a & UnderlineMask >> underlineShift) }

// Style is two colours and the attributes, which fill the seven spare bits of
// each. It is a plain value, so cells compare and copy without a lookup.
type Style struct{ fg, bg uint32 }

// word and setWord each compile to one move, which the loops over cells count on.
func (s *Style) word() uint64        { return uint64(s.fg) | uint64(s.bg)<<32 }
func (s *Style) setWord(word uint64) { s.fg, s.bg = uint32(word), uint32(word>>32) }

// NewStyle builds a style.
func NewStyle(fg, bg Color, attrs Attr) Style {
	return Style{uint32(fg) | uint32(attrs&0x7f)<<colorBits, uint32(bg) | uint32(attrs>>7)<<colorBits}
}

func (s Style) Fg() Color   { return Color(s.fg & colorMask) }
func (s Style) Bg() Color   { return Color(s.bg & colorMask) }
func (s Style) Attrs() Attr { return Attr(s.fg>>colorBits | s.bg>>colorBits<<7) }

// WithFg returns the style with another foreground.
func (s Style) WithFg(c Color) Style { return Style{s.fg&^colorMask | uint32(c), s.bg} }

// WithBg returns the style with another background.
func (s Style) WithBg(c Color) Style { return Style{s.fg, s.bg&^colorMask | uint32(c)} }

// With returns the style with more attributes.
func (s Style) With(attrs Attr) Style { return NewStyle(s.Fg(), s.Bg(), s.Attrs()|attrs) }

// Without returns the style with fewer attributes.
func (s Style) Without(attrs Attr) Style { return NewStyle(s.Fg(), s.Bg(), s.Attrs()&^attrs) }

// Extra is the part of a cell's look that is too rare to keep in the cell.
type Extra struct {
	UnderlineColor Color
	// Link is an OSC 8 body, "params;uri", in printable ASCII.
	Link string
}

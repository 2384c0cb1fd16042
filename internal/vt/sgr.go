package vt

import "strconv"

// sgrAttrs is the attribute that each parameter below 10 sets. Twenty more clears it.
var sgrAttrs = [10]Attr{1: Bold, 2: Faint, 3: Italic, 4: Underline, 5: Blink, 6: Blink, 7: Inverse, 8: Hidden, 9: Strike}

// selectGraphics is SGR.
func (t *Terminal) selectGraphics() {
	p, pen := &t.parser, t.cur.pen
	params := p.all()
	for i := 0; i < len(params); i++ {
		n, group := params[i], i
		for p.colons>>i&1 != 0 {
			i++
		}
		switch sub := params[group+1 : i+1]; {
		case n == 0:
			pen = Style{bg: pen.bg & NewStyle(0, 0, protected).bg}
			t.cur.extra.UnderlineColor = 0
		case n >= 30 && n <= 37:
			pen = pen.WithFg(Indexed(uint8(n - 30)))
		case n == 38 || n == 48 || n == 58:
			if len(sub) == 0 {
				sub = params[i+1:]
				sub = sub[:min(len(sub), colorParams(sub))]
				i += len(sub)
			}
			switch color, ok := extendedColor(sub); {
			case !ok:
			case n == 38:
				pen = pen.WithFg(color)
			case n == 48:
				pen = pen.WithBg(color)
			default:
				t.cur.extra.UnderlineColor = color
			}
		case n == 39:
			pen = pen.WithFg(0)
		case n == 49:
			pen = pen.WithBg(0)
		case n >= 40 && n <= 47:
			pen = pen.WithBg(Indexed(uint8(n - 40)))
		case n >= 90 && n <= 97:
			pen = pen.WithFg(Indexed(uint8(n - 90 + 8)))
		case n >= 100 && n <= 107:
			pen = pen.WithBg(Indexed(uint8(n - 100 + 8)))
		case n == 4:
			style := int32(1)
			if len(sub) > 0 && sub[0] <= 5 {
				style = sub[0]
			}
			pen = pen.Without(UnderlineMask).With(Attr(style) * Underline)
		case n < 10:
			pen = pen.With(sgrAttrs[n])
		case n == 21:
			pen = pen.Without(UnderlineMask).With(2 * Underline)
		case n == 22:
			pen = pen.Without(Bold | Faint)
		case n == 24:
			pen = pen.Without(UnderlineMask)
		case n >= 23 && n <= 29 && n != 26:
			pen = pen.Without(sgrAttrs[n-20])
		case n == 53:
			pen = pen.With(Overline)
		case n == 55:
			pen = pen.Without(Overline)
		case n == 59:
			t.cur.extra.UnderlineColor = 0
		}
	}
	t.cur.pen = pen
}

// colorParams is how many parameters a colour takes in the form with semicolons.
func colorParams(params []int32) int {
	if len(params) > 0 && params[0] == 2 {
		return 4
	}
	return 2
}

func extendedColor(params []int32) (Color, bool) {
	switch {
	case len(params) >= 2 && params[0] == 5:
		return Indexed(uint8(params[1])), true
	case len(params) >= 4 && params[0] == 2:
		rgb := params[1:]
		if len(rgb) > 3 {
			rgb = rgb[1:] // past the colour space
		}
		return Direct(RGB(rgb[0]&0xff<<16 | rgb[1]&0xff<<8 | rgb[2]&0xff)), true
	}
	return 0, false
}

// AppendSGR appends the parameters, each after a semicolon, that change one
// style and underline colour into another.
func AppendSGR(dst []byte, from, to Style, fromUnderline, toUnderline Color) []byte {
	had, want := from.Attrs(), to.Attrs()
	if had&^want&(Bold|Faint) != 0 {
		dst, had = append(dst, ";22"...), had&^(Bold|Faint)
	}
	for n, attr := range sgrAttrs {
		switch {
		case attr == Underline || n == 6 || (had^want)&attr == 0:
		case want&attr != 0:
			dst = appendParam(dst, n)
		default:
			dst = appendParam(dst, n+20)
		}
	}
	if (had^want)&Overline != 0 {
		dst = appendParam(dst, 55-2*int(want&Overline/Overline))
	}
	switch style := want.UnderlineStyle(); style {
	case had.UnderlineStyle():
	case 0:
		dst = append(dst, ";24"...)
	case 1:
		dst = append(dst, ";4"...)
	default:
		dst = append(dst, ';', '4', ':', '0'+byte(style))
	}
	if from.Fg() != to.Fg() {
		dst = appendColor(dst, 30, to.Fg())
	}
	if from.Bg() != to.Bg() {
		dst = appendColor(dst, 40, to.Bg())
	}
	if fromUnderline != toUnderline {
		dst = appendColor(dst, 50, toUnderline)
	}
	return dst
}

func appendParam(dst []byte, n int) []byte {
	return strconv.AppendInt(append(dst, ';'), int64(n), 10)
}

func appendColor(dst []byte, base int, c Color) []byte {
	index, indexed := c.Index()
	rgb, direct := c.RGB()
	switch {
	case !indexed && !direct:
		return appendParam(dst, base+9)
	case base == 50 && indexed:
		// With colons, a terminal that lacks underline colours skips the whole of it.
		return strconv.AppendInt(append(dst, ";58:5:"...), int64(index), 10)
	case base == 50:
		dst = append(dst, ";58:2:"...)
		for _, part := range rgb.parts() {
			dst = strconv.AppendInt(append(dst, ':'), int64(part), 10)
		}
		return dst
	case direct:
		dst = append(appendParam(dst, base+8), ";2"...)
		for _, part := range rgb.parts() {
			dst = appendParam(dst, part)
		}
		return dst
	case index < 8:
		return appendParam(dst, base+int(index))
	case index < 16:
		return appendParam(dst, base+60+int(index)-8)
	}
	return appendParam(append(appendParam(dst, base+8), ";5"...), int(index))
}

package raster

import (
	"image"

	"roost/internal/vt"
)

const faintOpacity = 150

// painter puts the cells of a scene on a canvas.
type painter struct {
	Scene
	canvas canvas
	setter *typesetter
}

// placedCell is a character, with its place and its final colours.
type placedCell struct {
	vt.Cell
	row    *vt.Row
	area   image.Rectangle
	fg, bg vt.RGB
}

func (p *painter) paint() {
	// All backgrounds come first, as a glyph may lean into the next cell.
	p.eachCell(func(c placedCell) { p.canvas.fill(c.area, c.bg) })
	p.eachCell(p.paintText)
	p.paintThinCursor()
}

func (p *painter) eachCell(paint func(placedCell)) {
	for y := range p.Rows {
		for x := range p.Cols {
			if p.Rows[y].Cell(x).Width() > 0 {
				paint(p.place(x, y))
			}
		}
	}
}

func (p *painter) place(x, y int) placedCell {
	c := placedCell{Cell: p.Rows[y].Cell(x), row: &p.Rows[y]}
	size := p.setter.cell
	c.area = image.Rect(x*size.width, y*size.height, (x+c.Width())*size.width, (y+1)*size.height)
	c.fg, c.bg = p.Palette.Resolve(c.Style.Fg(), vt.Foreground), p.Palette.Resolve(c.Style.Bg(), vt.Background)
	if c.Style.Attrs()&vt.Inverse != 0 {
		c.fg, c.bg = c.bg, c.fg
	}
	if c.Style.Attrs()&vt.Faint != 0 {
		c.fg = mix(c.bg, c.fg, faintOpacity)
	}
	if p.underBlockCursor(x, y) {
		c.fg, c.bg = p.Palette[vt.Background], p.Palette[vt.CursorColor]
	}
	return c
}

func (p *painter) paintText(c placedCell) {
	attrs := c.Style.Attrs()
	if attrs&vt.Hidden != 0 {
		return
	}
	if style := attrs.UnderlineStyle(); style != 0 {
		color := c.fg
		if own := c.row.Extra(c.Cell).UnderlineColor; own != 0 {
			color = p.Palette.Resolve(own, vt.Foreground)
		}
		p.canvas.stamp(underline(p.setter.cell, style, c.area.Min.X, c.area.Dx()), c.area.Min, color)
	}
	if !c.Blank() {
		var text [64]byte
		for _, mask := range p.setter.glyphs(c.row.AppendCell(text[:0], c.Cell), slantAndWeight(attrs), c.Width()) {
			p.canvas.stamp(mask, c.area.Min, c.fg)
		}
	}
	if attrs&vt.Strike != 0 {
		p.paintRule(c, p.setter.cell.strikeTop())
	}
	if attrs&vt.Overline != 0 {
		p.paintRule(c, 0)
	}
}

func (p *painter) paintRule(c placedCell, top int) {
	p.canvas.fill(image.Rect(0, top, c.area.Dx(), top+p.setter.cell.stroke).Add(c.area.Min), c.fg)
}

func slantAndWeight(attrs vt.Attr) (v variant) {
	if attrs&vt.Bold != 0 {
		v |= bold
	}
	if attrs&vt.Italic != 0 {
		v |= italic
	}
	return v
}

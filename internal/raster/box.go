package raster

import "image"

// boxArms has four letters for each character from U+2500: its left, right,
// upper and lower arm, each light, heavy, double or absent.
const boxArms = "" +
	"ll.. hh.. ..ll ..hh ll.. hh.. ..ll ..hh ll.. hh.. ..ll ..hh .l.l .h.l .l.h .h.h " + // ─━│┃┄┅┆┇┈┉┊┋┌┍┎┏
	"l..l h..l l..h h..h .ll. .hl. .lh. .hh. l.l. h.l. l.h. h.h. .lll .hll .lhl .llh " + // ┐┑┒┓└┕┖┗┘┙┚┛├┝┞┟
	".lhh .hhl .hlh .hhh l.ll h.ll l.hl l.lh l.hh h.hl h.lh h.hh ll.l hl.l lh.l hh.l " + // ┠┡┢┣┤┥┦┧┨┩┪┫┬┭┮┯
	"ll.h hl.h lh.h hh.h lll. hll. lhl. hhl. llh. hlh. lhh. hhh. llll hlll lhll hhll " + // ┰┱┲┳┴┵┶┷┸┹┺┻┼┽┾┿
	"llhl lllh llhh hlhl lhhl hllh lhlh hhhl hhlh hlhh lhhh hhhh ll.. hh.. ..ll ..hh " + // ╀╁╂╃╄╅╆╇╈╉╊╋╌╍╎╏
	"dd.. ..dd .d.l .l.d .d.d d..l l..d d..d .dl. .ld. .dd. d.l. l.d. d.d. .dll .ldd " + // ═║╒╓╔╕╖╗╘╙╚╛╜╝╞╟
	".ddd d.ll l.dd d.dd dd.l ll.d dd.d ddl. lld. ddd. ddll lldd dddd .l.l l..l l.l. " + // ╠╡╢╣╤╥╦╧╨╩╪╫╬╭╮╯
	".ll. .... .... .... l... ..l. .l.. ...l h... ..h. .h.. ...h lh.. ..lh hl.. ..hl " // ╰╱╲╳╴╵╶╷╸╹╺╻╼╽╾╿

const absent, light, heavy, double = '.', 'l', 'h', 'd'

// boxDrawing draws on whole pixels, so that lines join exactly across cells.
func boxDrawing(char rune, m metrics) *image.Alpha {
	if char < '─' || char > '╿' {
		return nil
	}
	arms := boxArms[(char-'─')*5:][:4]
	switch {
	case char >= '╭' && char <= '╰':
		return roundedCorner(arms, m)
	case char >= '╱' && char <= '╳':
		w, h, stroke := float64(m.width), float64(m.height), float64(m.stroke)
		rising, falling := line(stroke, point{0, h}, point{w, 0}), line(stroke, point{0, 0}, point{w, h})
		return render(m, [][]shape{{rising}, {falling}, {rising, falling}}[char-'╱']...)
	}
	j := junction{m, arms}
	mask := j.draw()
	switch {
	case char >= '┄' && char <= '┇':
		j.cutDashes(mask, 3)
	case char >= '┈' && char <= '┋':
		j.cutDashes(mask, 4)
	case char >= '╌' && char <= '╏':
		j.cutDashes(mask, 2)
	}
	return mask
}

// junction is straight arms that meet in the middle of a cell. They are numbered
// as in boxArms, so arm^1 is the opposite one, and arm^2 and arm^3 lie across.
type junction struct {
	metrics
	arms string
}

func (j junction) draw() *image.Alpha {
	mask := j.blankMask()
	// A double line is a wide band with its middle taken out, which opens the corners too.
	for arm := range j.arms {
		if j.arms[arm] == double {
			cover(mask, j.band(arm, j.thickness(arm), j.crossing(arm)), opaque)
		}
	}
	for arm := range j.arms {
		if j.arms[arm] == double {
			cover(mask, j.band(arm, j.stroke, j.stroke), 0)
		}
	}
	for arm := range j.arms {
		if j.arms[arm] == light || j.arms[arm] == heavy {
			cover(mask, j.band(arm, j.thickness(arm), j.crossing(arm)), opaque)
		}
	}
	return mask
}

func (j junction) thickness(arm int) int {
	switch j.arms[arm] {
	case light:
		return j.stroke
	case heavy:
		return 2 * j.stroke
	case double:
		return 3 * j.stroke
	}
	return 0
}

// crossing is the thickness of the line to whose far side an arm runs.
func (j junction) crossing(arm int) int {
	if j.arms[arm] == light && j.arms[arm^1] == absent && j.arms[arm^2] == double && j.arms[arm^3] == double {
		return -j.stroke // the stem of a T ends at the nearer of two lines
	}
	return max(j.thickness(arm^2), j.thickness(arm^3), j.stroke)
}

// band runs from an edge of the cell, over a line that crosses its middle.
func (j junction) band(arm, thickness, crossing int) image.Rectangle {
	length, breadth := j.extent(arm)
	from, to := 0, bandStart(length, crossing)+crossing
	if arm%2 == 1 {
		from, to = bandStart(length, crossing), length
	}
	side := bandStart(breadth, thickness)
	return along(arm, from, to, side, side+thickness)
}

func (j junction) extent(arm int) (length, breadth int) {
	if arm < 2 {
		return j.width, j.height
	}
	return j.height, j.width
}

// along makes a rectangle from measures along an arm and across it.
func along(arm, from, to, side, otherSide int) image.Rectangle {
	if arm < 2 {
		return image.Rect(from, side, to, otherSide)
	}
	return image.Rect(side, from, otherSide, to)
}

func (j junction) cutDashes(mask *image.Alpha, dashes int) {
	arm := 0
	if j.arms[arm] == absent {
		arm = 2
	}
	length, breadth := j.extent(arm)
	for dash := range dashes {
		end := (dash + 1) * length / dashes
		cover(mask, along(arm, end-max(length/dashes/3, 1), end, 0, breadth), 0)
	}
}

func roundedCorner(arms string, m metrics) *image.Alpha {
	toward := point{1, 1}
	if arms[0] != absent {
		toward.x = -1
	}
	if arms[2] != absent {
		toward.y = -1
	}
	centre := m.centre()
	// The curve ends before the cell's last pixel, which must match a straight line.
	radius := max(min(centre.x, float64(m.width)-centre.x)-0.5, 0)
	quadrant := shape(func(p point) float64 {
		p = p.minus(centre)
		outside := point{radius - p.x*toward.x, radius - p.y*toward.y}
		return point{max(outside.x, 0), max(outside.y, 0)}.length() + min(max(outside.x, outside.y), 0) - radius
	})
	return render(m, quadrant.edge(float64(m.stroke)))
}

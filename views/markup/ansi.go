package markup

import (
	"strconv"
	"strings"
)

// colour is one of the hues that the stylesheet has, numbered as in ANSI.
// Black and white are the page's own colour, so that both themes can be read.
type colour uint8

const (
	noColour colour = iota
	red
	green
	yellow
	blue
	magenta
	cyan
	grey
)

type style struct {
	text, background                              colour
	bold, dim, italic, underline, struck, inverse bool
}

// apply reads the parameters of "select graphic rendition".
func (s *style) apply(parameters string) {
	const maxCodes = 64
	codes := strings.SplitN(parameters, ";", maxCodes)
	for i := 0; i < len(codes); i++ {
		name, arguments, colons := strings.Cut(codes[i], ":")
		switch code, _ := strconv.Atoi(name); {
		case code == 0:
			*s = style{}
		case code == 1:
			s.bold = true
		case code == 2:
			s.dim = true
		case code == 22:
			s.bold, s.dim = false, false
		case code == 3 || code == 23:
			s.italic = code == 3
		case code == 4 || code == 24:
			s.underline = code == 4 && arguments != "0"
		case code == 7 || code == 27:
			s.inverse = code == 7
		case code == 9 || code == 29:
			s.struck = code == 9
		case 30 <= code && code <= 37:
			s.text = paletteColour(code - 30)
		case 90 <= code && code <= 97:
			s.text = paletteColour(code - 90 + 8)
		case code == 39:
			s.text = noColour
		case 40 <= code && code <= 47:
			s.background = paletteColour(code - 40)
		case 100 <= code && code <= 107:
			s.background = paletteColour(code - 100 + 8)
		case code == 49:
			s.background = noColour
		case code == 38 || code == 48 || code == 58: // text, background, underline
			c, used := extendedColour(codes[i+1:])
			if colons {
				c, used = colonColour(arguments), 0
			}
			if i += used; code == 38 {
				s.text = c
			} else if code == 48 {
				s.background = c
			}
		}
	}
}

// extendedColour reads "5;index" or "2;r;g;b", and says how many values it took.
func extendedColour(values []string) (c colour, used int) {
	value := func(i int) int {
		n, _ := strconv.Atoi(values[i])
		return min(n, 255)
	}
	switch {
	case len(values) >= 2 && value(0) == 5:
		return paletteColour(value(1)), 2
	case len(values) >= 4 && value(0) == 2:
		return nearestColour(value(1), value(2), value(3)), 4
	}
	return noColour, len(values)
}

func colonColour(arguments string) colour {
	values := strings.SplitN(arguments, ":", 6)
	if len(values) >= 5 { // "2:space:r:g:b"
		values = append(values[:1], values[2:]...)
	}
	c, _ := extendedColour(values)
	return c
}

// paletteColour maps xterm's 256 colours: 16 named, a cube, and a ramp of greys.
func paletteColour(index int) colour {
	switch {
	case index == 8:
		return grey
	case index == 7 || index == 15:
		return noColour
	case index < 16:
		return colour(index % 8)
	case index < 232:
		levels, i := [6]int{0, 95, 135, 175, 215, 255}, index-16
		return nearestColour(levels[i/36], levels[i/6%6], levels[i%6])
	}
	level := 8 + 10*(index-232)
	return nearestColour(level, level, level)
}

// nearestColour goes by hue. The six hues are the corners of the colour cube,
// and ANSI numbers them by their bits: red 1, green 2, blue 4.
func nearestColour(r, g, b int) colour {
	high, low := max(r, g, b), min(r, g, b)
	if high-low < 40 {
		if high < 64 || high > 200 {
			return noColour
		}
		return grey
	}
	var c colour
	for bit, level := range [3]int{r, g, b} {
		if 2*level > high+low {
			c |= 1 << bit
		}
	}
	return c
}

func (s style) classes() string {
	if s == (style{}) {
		return ""
	}
	if s.dim && s.text == noColour {
		s.text = grey
	}
	if s.inverse {
		if s.text, s.background = s.background, s.text; s.background == noColour {
			s.background = grey
		}
	}
	names := make([]string, 0, 6)
	if s.text != noColour {
		names = append(names, "t"+strconv.Itoa(int(s.text)))
	}
	if s.background != noColour {
		names = append(names, "g"+strconv.Itoa(int(s.background)))
	}
	for i, on := range [...]bool{s.bold, s.italic, s.underline, s.struck} {
		if on {
			names = append(names, [...]string{"tb", "ti", "tu", "ts"}[i])
		}
	}
	return strings.Join(names, " ")
}

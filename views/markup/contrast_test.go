package markup

import (
	"math"
	"os"
	"regexp"
	"strconv"
	"testing"
)

func TestStylesheetContrast(t *testing.T) {
	css, err := os.ReadFile("../../static/code.css")
	if err != nil {
		t.Fatal(err)
	}
	// colours returns each declaration's text, light colour and dark colour.
	colours := func(property string) [][]string {
		found := regexp.MustCompile(property+`: light-dark\(#(\w{6}), #(\w{6})\)`).FindAllStringSubmatch(string(css), -1)
		if len(found) == 0 {
			t.Fatalf("the stylesheet has no %s", property)
		}
		return found
	}
	check := func(inks, grounds [][]string) {
		for _, ink := range inks {
			for _, ground := range grounds {
				for theme := 1; theme <= 2; theme++ {
					a, b := luminance(ink[theme])+0.05, luminance(ground[theme])+0.05
					if ratio := max(a, b) / min(a, b); ratio < 4.5 {
						t.Errorf("#%s on #%s has a contrast of %.2f", ink[theme], ground[theme], ratio)
					}
				}
			}
		}
	}
	check(colours(`--ink-\w+`), append(colours(`--tint-\w+`), []string{"code background", "f6f7f9", "14171c"}))
	check(colours(`mark \{ color`), colours(`background`))
}

// luminance is relative luminance, as WCAG defines it.
func luminance(hex string) (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		level, _ := strconv.ParseUint(hex[2*i:2*i+2], 16, 8)
		if c := float64(level) / 255; c <= 0.04045 {
			sum += weight * c / 12.92
		} else {
			sum += weight * math.Pow((c+0.055)/1.055, 2.4)
		}
	}
	return sum
}

package templates

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
)

// ThemeRoute serves the stylesheet of an accent colour. The colour is in the address, so the answer can be cached for good.
const ThemeRoute = "/theme/:colour"

// maxLuminance gives text in the accent a contrast above 4.5 on the darkest of the pages' backgrounds.
const maxLuminance = 0.13

func themePath(accent string) string { return "/theme/" + strings.TrimPrefix(accent, "#") }

// Theme returns the stylesheet for a colour such as "1f5546", darkened as far as text needs.
func Theme(colour string) (css string, ok bool) {
	rgb, err := hex.DecodeString(colour)
	if err != nil || len(rgb) != 3 {
		return "", false
	}
	for luminance(rgb) > maxLuminance {
		for i := range rgb {
			rgb[i] = byte(float64(rgb[i]) * 0.98)
		}
	}
	return fmt.Sprintf(":root { --accent: #%x; }\n", rgb), true
}

// luminance is the relative luminance that WCAG defines.
func luminance(rgb []byte) (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if level := float64(rgb[i]) / 255; level <= 0.04045 {
			sum += weight * level / 12.92
		} else {
			sum += weight * math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return sum
}

package photo

import (
	"bytes"
	"image"
	"image/color"
	"testing"

	. "semel/internal/testkit"
)

func FuzzNoPictureIsLargerThanItsEstimate(f *testing.F) {
	f.Add(GreyJPEG(Baseline, 40, 30, HalfColour))
	f.Add(GreyJPEG(Progressive, 40, 30, CMYK))
	f.Add(PNG(40, 30, color.Transparent))
	f.Add(EncodePNG(image.NewGray16(image.Rect(0, 0, 40, 30))))
	f.Fuzz(func(t *testing.T, content []byte) {
		found, err := inspect(content)
		if err != nil || found.memory > sweptMemory {
			return
		}
		picture, _, err := image.Decode(bytes.NewReader(content))
		if err != nil {
			return
		}
		bytesPerPixel := map[color.Model]int{
			color.Gray16Model: 2, color.RGBAModel: 4, color.NRGBAModel: 4, color.CMYKModel: 4, color.RGBA64Model: 8, color.NRGBA64Model: 8,
		}
		least := picture.Bounds().Dx() * picture.Bounds().Dy()
		if _, isPaletted := picture.(*image.Paletted); !isPaletted {
			least *= max(1, bytesPerPixel[picture.ColorModel()])
		}
		Equal(t, "the estimate covers its pixels", found.memory >= least, true)
	})
}

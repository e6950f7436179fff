package photo_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	. "semel/internal/testkit"
	"semel/orders/photo"
)

func decode(content []byte) image.Image { return Must(imaging.Decode(bytes.NewReader(content))) }

func TestAPhotoIsTurnedResizedAndStripped(t *testing.T) {
	t.Parallel()
	// The picture lies on its side, with its white top at the left.
	var file bytes.Buffer
	OK(t, jpeg.Encode(&file, imaging.Paste(imaging.New(2000, 1000, color.Black), imaging.New(1000, 1000, color.White), image.Point{}), nil))
	exif := "Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00GPS 41.9N 12.5E"
	exifMarker := binary.BigEndian.AppendUint16([]byte{0xff, 0xe1}, uint16(len(exif)+2))
	content := slices.Concat(file.Bytes()[:2], exifMarker, []byte(exif), file.Bytes()[2:])

	prepared := Must(photo.Prepare(content))
	large := decode(prepared.Large)
	Equal(t, "sizes", []image.Point{large.Bounds().Size(), decode(prepared.Small).Bounds().Size()}, []image.Point{{800, 1600}, {300, 600}})
	Equal(t, "its top is white", color.GrayModel.Convert(large.At(700, 10)), color.Color(color.Gray{255}))
	Equal(t, "it has its metadata", bytes.Contains(slices.Concat(prepared.Large, prepared.Small), []byte("GPS")), false)
}

func TestASmallClearPictureStaysSo(t *testing.T) {
	t.Parallel()
	prepared := Must(photo.Prepare(PNG(40, 20, color.Transparent)))
	Equal(t, "type", prepared.MediaType, "image/png")
	Equal(t, "size", decode(prepared.Large).Bounds().Size(), image.Pt(40, 20))
}

// claiming returns a tiny PNG whose header claims another size.
func claiming(width, height uint32) []byte {
	content := PNG(1, 1, color.White)
	binary.BigEndian.PutUint32(content[16:], width)
	binary.BigEndian.PutUint32(content[20:], height)
	binary.BigEndian.PutUint32(content[29:], crc32.ChecksumIEEE(content[12:29]))
	return content
}

func TestWhatIsNoPhotoOrWouldFillTheMemoryIsRefused(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		content []byte
		want    error
	}{
		"a bomb":     {claiming(19_000, 19_000), photo.ErrTooLarge},
		"a thread":   {claiming(1, 29_000_000), photo.ErrTooLarge},
		"cut off":    {PNG(50, 50, color.White)[:60], photo.ErrNotAPhoto},
		"a document": {[]byte(`<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>`), photo.ErrNotAPhoto},
	} {
		_, err := photo.Prepare(c.content)
		Equal(t, name, errors.Is(err, c.want), true)
	}
}

package photo_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/photo"
)

func decode(content []byte) image.Image {
	picture, _, err := image.Decode(bytes.NewReader(content))
	return Must(picture, err)
}

// taken returns a black photo whose top left quarter is white, with some EXIF.
func taken(t *testing.T, width, height int, exif string) []byte {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(picture, image.Rect(0, 0, width/2, height/2), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	OK(t, jpeg.Encode(&file, picture, nil))
	return slices.Concat(file.Bytes()[:2], Segment(0xe1, []byte("Exif\x00\x00"+exif)...), file.Bytes()[2:])
}

func TestAPhotoIsTurnedResizedAndStripped(t *testing.T) {
	t.Parallel()
	const onItsSide = "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00GPS 41.9N 12.5E"
	prepared := Must(photo.Prepare(taken(t, 2000, 1000, onItsSide)))
	large := decode(prepared.Large)
	Equal(t, "sizes", []image.Point{large.Bounds().Size(), decode(prepared.Small).Bounds().Size()}, []image.Point{{800, 1600}, {300, 600}})
	Equal(t, "its top is white", color.GrayModel.Convert(large.At(700, 10)), color.Color(color.Gray{255}))
	Equal(t, "it has its metadata", bytes.Contains(slices.Concat(prepared.Large, prepared.Small), []byte("GPS")), false)
}

func TestEveryOrientationIsTurnedUpright(t *testing.T) {
	t.Parallel()
	for orientation, white := range []image.Rectangle{
		image.Rect(0, 0, 32, 16), image.Rect(0, 0, 32, 16), image.Rect(32, 0, 64, 16), image.Rect(32, 16, 64, 32), image.Rect(0, 16, 32, 32),
		image.Rect(0, 0, 16, 32), image.Rect(16, 0, 32, 32), image.Rect(16, 32, 32, 64), image.Rect(0, 32, 16, 64), image.Rect(0, 0, 32, 16),
	} {
		exif := fmt.Sprintf("II\x2a\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00%c\x00\x00\x00", orientation)
		large := decode(Must(photo.Prepare(taken(t, 64, 32, exif))).Large)
		var found image.Rectangle
		for i := range 64 * 64 {
			if red, _, _, _ := large.At(i%64, i/64).RGBA(); red > 0xc000 {
				found = found.Union(image.Rect(i%64, i/64, i%64+1, i/64+1))
			}
		}
		Equal(t, fmt.Sprint("the white of ", orientation), found.String(), white.String())
	}
}

func TestDamagedEXIFIsIgnored(t *testing.T) {
	t.Parallel()
	for _, exif := range []string{"", "MM\x00\x2a\xff\xff\xff\xff", "MM\x00\x2a\x00\x00\x00\x08\xff\xff\x01\x12\x00"} {
		Equal(t, "size", decode(Must(photo.Prepare(taken(t, 64, 32, exif))).Large).Bounds().Size(), image.Pt(64, 32))
	}
}

func TestCommonPhotosAreTaken(t *testing.T) {
	t.Parallel()
	for name, content := range map[string][]byte{
		"24 megapixels from a phone": GreyJPEG(Baseline, 5712, 4284, HalfColour),
		"12 megapixels, progressive": GreyJPEG(Progressive, 4032, 3024, HalfColour),
		"CMYK":                       GreyJPEG(Baseline, 2000, 1500, CMYK),
	} {
		prepared := Must(photo.Prepare(content))
		Equal(t, name, decode(prepared.Large).Bounds().Size(), image.Pt(1600, 1200))
		Equal(t, name, prepared.MediaType, "image/jpeg")
	}
}

func TestASmallClearPictureStaysSo(t *testing.T) {
	t.Parallel()
	prepared := Must(photo.Prepare(PNG(40, 20, color.Transparent)))
	Equal(t, "type", prepared.MediaType, "image/png")
	Equal(t, "size", decode(prepared.Large).Bounds().Size(), image.Pt(40, 20))
}

// claiming returns a tiny PNG whose header claims another size, and if given another depth, colours and so on.
func claiming(width, height uint32, storage ...byte) []byte {
	content := PNG(1, 1, color.White)
	binary.BigEndian.PutUint32(content[16:], width)
	binary.BigEndian.PutUint32(content[20:], height)
	copy(content[24:], storage)
	binary.BigEndian.PutUint32(content[29:], crc32.ChecksumIEEE(content[12:29]))
	return content
}

// webp returns a WebP of 5,000 by 4,000 pixels, with empty chunks.
func webp(chunks ...string) []byte {
	body := "WEBPVP8X\x0a\x00\x00\x00\x00\x00\x00\x00\x87\x13\x00\x9f\x0f\x00"
	body += strings.Join(append(chunks, ""), "\x00\x00\x00\x00")
	return append(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(body))), body...)
}

// endingIn puts segments before a JPEG's end.
func endingIn(content, segments []byte) []byte {
	return slices.Insert(content, len(content)-2, segments...)
}

func TestWhatIsNoPhotoOrWouldFillTheMemoryIsRefused(t *testing.T) {
	t.Parallel()
	rgb, scan := Segment(0xee, []byte("Adobe\x00\x64\x00\x00\x00\x00\x00")...), Segment(0xda, 1, 1, 0, 1, 63, 0)
	for name, c := range map[string]struct {
		content []byte
		want    error
	}{
		"a bomb":         {claiming(19_000, 19_000), photo.ErrTooLarge},
		"a thread":       {claiming(1, 29_000_000), photo.ErrTooLarge},
		"CMYK":           {GreyJPEG(Baseline, 6000, 5000, CMYK), photo.ErrTooCostly},
		"progressive":    {GreyJPEG(Progressive, 6000, 4000, HalfColour), photo.ErrTooCostly},
		"RGB, said late": {endingIn(GreyJPEG(Baseline, 6000, 5000, FullColour), rgb), photo.ErrTooCostly},
		"endless scans":  {endingIn(GreyJPEG(Progressive, 99, 99, HalfColour), bytes.Repeat(scan, 64)), photo.ErrTooCostly},
		"16 bits":        {claiming(5000, 4000, 16, 6), photo.ErrTooCostly},
		"interlaced":     {claiming(5000, 4000, 8, 6, 0, 0, 1), photo.ErrTooCostly},
		"lossless WebP":  {webp("VP8L"), photo.ErrTooCostly},
		"clear WebP":     {webp("ALPH", "VP8 "), photo.ErrTooCostly},
		"an empty WebP":  {webp("VP8 "), photo.ErrNotAPhoto},
		"cut off":        {PNG(50, 50, color.White)[:60], photo.ErrNotAPhoto},
		"a document":     {[]byte(`<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>`), photo.ErrNotAPhoto},
	} {
		_, err := photo.Prepare(c.content)
		Equal(t, name, errors.Is(err, c.want), true)
	}
}

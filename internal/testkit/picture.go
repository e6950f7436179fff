package testkit

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
)

// The frames of a JPEG.
const (
	Baseline    = 0xc0
	Progressive = 0xc2
)

// The sampling factors of a JPEG's components.
var (
	HalfColour = []byte{0x22, 0x11, 0x11} // 4:2:0, as phones write
	FullColour = []byte{0x11, 0x11, 0x11}
	CMYK       = []byte{0x11, 0x11, 0x11, 0x11}
)

// Segment returns one segment of a JPEG.
func Segment(marker byte, data ...byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(data)+2)), data...)
}

// GreyJPEG returns a picture of one grey, in kinds that Go cannot encode.
func GreyJPEG(frame byte, width, height int, sampling []byte) []byte {
	components := byte(len(sampling))
	header := []byte{8, byte(height >> 8), byte(height), byte(width >> 8), byte(width), components}
	scan, blocksPerUnit := []byte{components}, 0
	for i, factors := range sampling {
		header = append(header, byte(i+1), factors, 0)
		scan = append(scan, byte(i+1), 0)
		blocksPerUnit += int(factors>>4) * int(factors&0xf)
	}
	lastCoefficient := byte(63)
	if frame == Progressive {
		lastCoefficient = 0
	}
	var colours []byte
	if components == 4 {
		colours = Segment(0xee, []byte("Adobe\x00\x64\x00\x00\x00\x00\x00")...)
	}
	// Both tables have one code of one bit, which says that nothing differs. So a block is at most two zero bits.
	table := append([]byte{1}, make([]byte, 16)...)
	units := (width/int(8*(sampling[0]>>4)) + 1) * (height/int(8*(sampling[0]&0xf)) + 1)
	return slices.Concat([]byte{0xff, 0xd8}, colours,
		Segment(0xdb, append([]byte{0}, bytes.Repeat([]byte{1}, 64)...)...), Segment(frame, header...),
		Segment(0xc4, slices.Concat([]byte{0x00}, table, []byte{0x10}, table)...),
		Segment(0xda, append(scan, 0, lastCoefficient, 0)...), make([]byte, units*blocksPerUnit/4+1), []byte{0xff, 0xd9})
}

// EncodePNG returns a picture as a file.
func EncodePNG(picture image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		panic(err)
	}
	return file.Bytes()
}

// NoisyPNG returns the kind of picture that is largest once it is resized: over 10 MB.
func NoisyPNG() []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, 1600, 1600))
	Must(rand.NewChaCha8([32]byte{}).Read(picture.Pix))
	return EncodePNG(picture)
}

package photo

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"iter"
)

// maxScans bounds time, as a scan of a few bytes can make the decoder visit every pixel. Encoders write about ten.
const maxScans = 64

// The markers of a JPEG's segments.
const (
	baselineFrame    = 0xc0
	extendedFrame    = 0xc1
	progressiveFrame = 0xc2
	firstRestart     = 0xd0
	lastRestart      = 0xd7
	endOfImage       = 0xd9
	startOfScan      = 0xda
	jfifSegment      = 0xe0
	exifSegment      = 0xe1
	adobeSegment     = 0xee
)

func inspectJPEG(content []byte, config image.Config) (found inspection, _ error) {
	var scans int
	isConverted := config.ColorModel != color.YCbCrModel && config.ColorModel != color.GrayModel
	for marker, segment := range segments(content) {
		switch marker {
		case baselineFrame, extendedFrame:
			found.memory += samples(segment, config)
		case progressiveFrame:
			found.memory += 5 * samples(segment, config) // Each also has a coefficient of four bytes, until the last scan.
		case startOfScan:
			scans++
		case exifSegment:
			if tiff, isExif := bytes.CutPrefix(segment, []byte("Exif\x00\x00")); isExif && found.orientation == 0 {
				found.orientation = orientationIn(tiff)
			}
		case jfifSegment, adobeSegment:
			// These name the colours, and the decoder heeds them even past the point where it has told its configuration.
			isConverted = isConverted || marker == jfifSegment && found.memory > 0 || scans > 0
		}
	}
	if scans > maxScans {
		return found, ErrTooCostly
	}
	if isConverted {
		found.memory += 4 * config.Width * config.Height
	}
	return found, nil
}

// segments yields a JPEG's markers with their data. Like the decoder, it passes over whatever lies between them.
func segments(content []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		rest := content[2:]
		for {
			_, rest, _ = bytes.Cut(rest, []byte{0xff})
			if len(rest) < 3 || rest[0] == endOfImage {
				return
			}
			marker, end := rest[0], 1+int(binary.BigEndian.Uint16(rest[1:]))
			if marker == 0 || marker == 0xff || marker >= firstRestart && marker <= lastRestart {
				continue
			}
			if end < 3 || end > len(rest) || !yield(marker, rest[3:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// samples counts the values in all of a frame's components. Most pictures have fewer for colour than for brightness.
func samples(frame []byte, config image.Config) int {
	across, down, perUnit := 1, 1, 0
	for i := 7; i < len(frame); i += 3 {
		horizontal, vertical := int(frame[i]>>4), int(frame[i]&0xf)
		across = max(across, horizontal)
		down = max(down, vertical)
		perUnit += horizontal * vertical
	}
	const block = 8
	return (config.Width/across + block) * (config.Height/down + block) * perUnit
}

// orientationIn reads the one tag of EXIF that is needed. It returns 0 if that is missing.
func orientationIn(tiff []byte) orientation {
	const headerBytes, entryBytes, orientationTag = 8, 12, 0x0112
	if len(tiff) < headerBytes {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(int64(order.Uint32(tiff[4:])), int64(len(tiff)-2)):]
	entries := directory[2:]
	for range min(int(order.Uint16(directory)), len(entries)/entryBytes) {
		if order.Uint16(entries) == orientationTag {
			return orientation(order.Uint16(entries[8:]))
		}
		entries = entries[entryBytes:]
	}
	return 0
}

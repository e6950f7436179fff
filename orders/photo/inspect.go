package photo

import (
	"bytes"
	"image"

	"golang.org/x/image/riff"
)

// inspection is what a file tells of itself before it is unpacked.
type inspection struct {
	memory      int // bytes that its decoder will allocate
	orientation orientation
}

// inspect refuses a file by what unpacking it would cost, which depends on how it is stored as much as on its pixels.
func inspect(content []byte) (found inspection, _ error) {
	if len(content) > MaxBytes {
		return found, ErrTooLarge
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || config.Width < 1 || config.Height < 1 {
		return found, ErrNotAPhoto
	}
	pixels := config.Width * config.Height
	if max(config.Width, config.Height) > maxSide || pixels > MaxPixels {
		return found, ErrTooLarge
	}
	switch format {
	case "jpeg":
		found, err = inspectJPEG(content, config)
	case "png":
		found.memory, err = pngMemory(content, pixels)
	case "webp":
		found.memory, err = webpMemory(content, pixels)
	case "gif":
		found.memory = 2 * pixels // An interlaced one is copied once.
	default:
		err = ErrNotAPhoto // Other packages register decoders too.
	}
	if err == nil && len(content)+found.memory > maxMemory {
		err = ErrTooCostly
	}
	return found, err
}

func pngMemory(content []byte, pixels int) (int, error) {
	const grey, paletted = 0, 3
	if string(content[12:16]) != "IHDR" {
		return 0, ErrNotAPhoto // The decoder would skip to a later header.
	}
	depth, colours, isInterlaced := content[24], content[25], content[28] != 0
	memory := 4 * pixels
	if colours == paletted || colours == grey && !bytes.Contains(content, []byte("tRNS")) {
		memory = pixels
	}
	if depth == 16 {
		memory *= 2
	}
	if isInterlaced {
		memory *= 2 // Each pass is a picture of its own before it is merged.
	}
	return memory, nil
}

func webpMemory(content []byte, pixels int) (memory int, _ error) {
	// Four bytes a pixel, two for a copy that is packed by a palette, and one for the tables of its transforms.
	lossless := 7 * pixels
	_, chunks, err := riff.NewReader(bytes.NewReader(content))
	for err == nil {
		var id riff.FourCC
		id, _, _, err = chunks.Next()
		switch string(id[:]) {
		case "ALPH": // Transparency is stored as a lossless picture.
			memory += lossless + pixels
		case "VP8L":
			return memory + lossless, nil
		case "VP8 ": // Its decoder copies the file.
			return memory + pixels*3/2 + len(content), nil
		}
	}
	return 0, ErrNotAPhoto
}

// Package photo turns an uploaded picture into the two sizes that the shop serves.
package photo

import (
	"bytes"
	"errors"
	"image"
	_ "image/gif" // A decoder.
	"image/jpeg"
	"image/png"
	"runtime/debug"
	"sync"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // A decoder.

	"semel/orders/catalogue"
)

const (
	// MaxBytes is enough for a photo from a phone's camera.
	MaxBytes = 20 << 20
	// MaxPixels bounds the time that a small file can take.
	MaxPixels = 30_000_000
	// maxSide keeps the work for one resized pixel small.
	maxSide = 20_000
	// maxMemory is for the file and its unpacked pixels. With the resized copies and the rest of the server, it makes 150 MiB.
	maxMemory = 95 << 20
	// sweptMemory is the cost from which a picture is worth a garbage collection of its own.
	sweptMemory = 4 << 20

	largeSide = 1600
	smallSide = 600
	quality   = 82
)

// The reasons why a file is refused.
var (
	ErrNotAPhoto = errors.New("it is not a JPEG, PNG, WebP or GIF picture, or it is damaged")
	ErrTooLarge  = errors.New("it has more than 30 megapixels or 20 MB")
	ErrTooCostly = errors.New("it has too many pixels for the way it is stored; save it smaller, or as a plain RGB JPEG")
)

// decoding lets one picture be unpacked at a time, as a small server has memory for only one.
var decoding sync.Mutex

// Prepare turns a picture upright and resizes it. Only its pixels are kept, so nothing tells where it was taken.
func Prepare(content []byte) (catalogue.Photo, error) {
	found, err := inspect(content)
	if err != nil {
		return catalogue.Photo{}, err
	}
	decoding.Lock()
	defer decoding.Unlock()
	// Left to itself, the collector would let one picture's garbage lie under the next.
	sweep := func() {
		if found.memory > sweptMemory {
			debug.FreeOSMemory()
		}
	}
	sweep()
	original, _, err := image.Decode(bytes.NewReader(content))
	if err != nil || original.Bounds().Empty() {
		return catalogue.Photo{}, ErrNotAPhoto
	}
	large := fit(original, largeSide, found.orientation, draw.BiLinear)
	sweep()
	return encode(large, fit(large, smallSide, upright, draw.CatmullRom))
}

func encode(large, small *image.RGBA) (catalogue.Photo, error) {
	var largeFile, smallFile bytes.Buffer
	var err error
	mediaType := "image/jpeg"
	if large.Opaque() {
		options := &jpeg.Options{Quality: quality}
		err = errors.Join(jpeg.Encode(&largeFile, large, options), jpeg.Encode(&smallFile, small, options))
	} else {
		mediaType = "image/png"
		err = errors.Join(png.Encode(&largeFile, large), png.Encode(&smallFile, small))
	}
	// A buffer may be twice the size of what it holds.
	return catalogue.Photo{MediaType: mediaType, Large: bytes.Clone(largeFile.Bytes()), Small: bytes.Clone(smallFile.Bytes())}, err
}

// Package photo turns an uploaded picture into the two sizes that the shop serves.
package photo

import (
	"bytes"
	"errors"
	"image"
	"slices"
	"sync"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // A decoder.

	"semel/orders/catalogue"
)

const (
	// MaxBytes is enough for a photo from a phone's camera.
	MaxBytes = 20 << 20
	// MaxPixels bounds the memory that a small file can unpack into.
	MaxPixels = 30_000_000
	// maxSide also bounds memory: resizing needs some for every pixel along a side.
	maxSide = 20_000

	largeSide = 1600
	smallSide = 600
	quality   = 82
)

// The reasons why a file is refused.
var (
	ErrNotAPhoto = errors.New("it is not a JPEG, PNG, WebP or GIF picture, or it is damaged")
	ErrTooLarge  = errors.New("it has more than 30 megapixels or 20 MB")
)

// decoding lets one picture be unpacked at a time, as a small server has memory for only one.
var decoding sync.Mutex

// Prepare turns a picture upright and resizes it. Only its pixels are kept, so nothing tells where it was taken.
func Prepare(content []byte) (catalogue.Photo, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(content))
	switch {
	case len(content) > MaxBytes:
		return catalogue.Photo{}, ErrTooLarge
	case err != nil || !slices.Contains([]string{"jpeg", "png", "webp", "gif"}, format) || size.Width < 1 || size.Height < 1:
		return catalogue.Photo{}, ErrNotAPhoto
	case max(size.Width, size.Height) > maxSide || size.Width*size.Height > MaxPixels:
		return catalogue.Photo{}, ErrTooLarge
	}
	decoding.Lock()
	defer decoding.Unlock()
	original, err := imaging.Decode(bytes.NewReader(content), imaging.AutoOrientation(true))
	if err != nil {
		return catalogue.Photo{}, ErrNotAPhoto
	}
	large := imaging.Fit(original, largeSide, largeSide, imaging.CatmullRom)
	photo, encoding := catalogue.Photo{MediaType: "image/jpeg"}, imaging.JPEG
	if !large.Opaque() {
		photo.MediaType = "image/png"
		encoding = imaging.PNG
	}
	var largeFile, smallFile bytes.Buffer
	err = errors.Join(
		imaging.Encode(&largeFile, large, encoding, imaging.JPEGQuality(quality)),
		imaging.Encode(&smallFile, imaging.Fit(large, smallSide, smallSide, imaging.CatmullRom), encoding, imaging.JPEGQuality(quality)))
	if err != nil {
		return catalogue.Photo{}, ErrNotAPhoto // The picture is so narrow that resizing left no pixels.
	}
	photo.Large = largeFile.Bytes()
	photo.Small = smallFile.Bytes()
	return photo, nil
}

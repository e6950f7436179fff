// Package photo turns a picture as people have it into the two sizes that the shop serves.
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
	// MaxBytes holds what a phone's camera saves.
	MaxBytes = 20 << 20
	// MaxPixels bounds the memory that a small file can unpack into.
	MaxPixels = 30_000_000
	// maxSide does so too: resizing needs memory for every pixel along a side.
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

// turn lets one picture be unpacked at a time, as a small server has memory for one.
var turn sync.Mutex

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
	turn.Lock()
	defer turn.Unlock()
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
		return catalogue.Photo{}, ErrNotAPhoto // It is so narrow that nothing is left of it.
	}
	photo.Large = largeFile.Bytes()
	photo.Small = smallFile.Bytes()
	return photo, nil
}

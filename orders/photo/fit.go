package photo

import (
	"image"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// orientation is EXIF's number for how a camera was held.
type orientation uint16

const upright orientation = 1

// turns holds, for each orientation, the matrix that turns a picture upright about its centre.
var turns = map[orientation][4]float64{
	1: {1, 0, 0, 1}, 2: {-1, 0, 0, 1}, 3: {-1, 0, 0, -1}, 4: {1, 0, 0, -1},
	5: {0, 1, 1, 0}, 6: {0, -1, 1, 0}, 7: {0, -1, -1, 0}, 8: {0, 1, -1, 0},
}

// fit turns a picture upright and shrinks it into a square. A kernel's Transform does both in no memory but the result's,
// where its Scale would need 200 MB for a phone's photo.
func fit(picture image.Image, side float64, held orientation, kernel *draw.Kernel) *image.RGBA {
	turn, known := turns[held]
	if !known {
		turn = turns[upright]
	}
	bounds := picture.Bounds()
	width, height := float64(bounds.Dx()), float64(bounds.Dy())
	if turn[0] == 0 {
		width, height = height, width
	}
	scale := min(1, side/max(width, height))
	newWidth, newHeight := max(1, math.Round(width*scale)), max(1, math.Round(height*scale))
	scaleX, scaleY := newWidth/width, newHeight/height

	move := f64.Aff3{turn[0] * scaleX, turn[1] * scaleX, 0, turn[2] * scaleY, turn[3] * scaleY, 0}
	centreX, centreY := float64(bounds.Min.X+bounds.Max.X)/2, float64(bounds.Min.Y+bounds.Max.Y)/2
	move[2] = newWidth/2 - move[0]*centreX - move[1]*centreY
	move[5] = newHeight/2 - move[3]*centreX - move[4]*centreY

	fitted := image.NewRGBA(image.Rect(0, 0, int(newWidth), int(newHeight)))
	kernel.Transform(fitted, move, picture, bounds, draw.Src, nil)
	return fitted
}

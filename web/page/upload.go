package page

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"semel/orders/check"
	"semel/web/intake"
)

const (
	// fileField is the name of every form's input for files.
	fileField = "file"
	uploadKey = "upload"
	// uploadTime is for an upload to arrive, to wait for its turn, and to have twenty photos resized on a slow server.
	uploadTime = 5 * time.Minute
)

// Upload is the files of a form. They stay on disk, and are read one at a time.
type Upload struct {
	body     *io.SectionReader
	boundary string
	sizes    []int64
}

// UploadedFile is one file of an [Upload].
type UploadedFile struct {
	Name string
	Size int64

	part io.Reader
}

// FileForm is [Form] for a form with files of up to some size in all. Its handler finds them with [UploadOf].
func FileForm(maxFileBytes int64) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return parsed(next, func(c echo.Context) (url.Values, error) {
			_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(uploadTime)) // It fails only if the caller has left.
			_, parameters, err := mime.ParseMediaType(c.Request().Header.Get(echo.HeaderContentType))
			if err != nil {
				return nil, err
			}
			body, err := intake.Receive(c.Response(), c.Request(), intake.Files, maxFileBytes+maxFormBytes)
			if err != nil {
				return nil, err
			}
			upload := &Upload{body: body, boundary: parameters["boundary"]}
			c.Set(uploadKey, upload)
			return upload.survey()
		})
	}
}

// UploadOf returns the files of a [FileForm].
func UploadOf(c echo.Context) *Upload {
	upload, _ := c.Get(uploadKey).(*Upload)
	return upload
}

// Count returns how many files there are.
func (u *Upload) Count() int { return len(u.sizes) }

// Files yields the files in order. Each can be read only until the next is yielded.
func (u *Upload) Files() iter.Seq2[UploadedFile, error] {
	return func(yield func(UploadedFile, error) bool) {
		parts := u.parts()
		for sizes := u.sizes; len(sizes) > 0; {
			part, err := parts.NextPart()
			if err != nil {
				yield(UploadedFile{}, err)
				return
			}
			if !isFile(part) {
				continue
			}
			if !yield(UploadedFile{Name: check.Shorten(part.FileName(), check.MaxNameLength), Size: sizes[0], part: part}, nil) {
				return
			}
			sizes = sizes[1:]
		}
	}
}

// Content reads the file.
func (f UploadedFile) Content() ([]byte, error) {
	content := make([]byte, f.Size)
	_, err := io.ReadFull(f.part, content)
	return content, err
}

func (u *Upload) parts() *multipart.Reader {
	return multipart.NewReader(io.NewSectionReader(u.body, 0, u.body.Size()), u.boundary)
}

func isFile(part *multipart.Part) bool { return part.FormName() == fileField && part.FileName() != "" }

// survey notes the files' sizes, and returns the form's fields. A fingerprint covers only fields, so each file's hash is added as one.
func (u *Upload) survey() (url.Values, error) {
	fields, parts, room := url.Values{}, u.parts(), int64(maxFormBytes)
	for range maxFormFields + 1 {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped one says that the form is cut off.
			return fields, nil
		}
		if err != nil {
			return nil, err
		}
		if isFile(part) {
			digest := sha256.New()
			size, err := io.Copy(digest, part)
			if err != nil {
				return nil, err
			}
			u.sizes = append(u.sizes, size)
			fields.Add(fileField, hex.EncodeToString(digest.Sum(nil)))
			continue
		}
		value, err := io.ReadAll(io.LimitReader(part, room+1))
		room -= int64(len(part.FormName()) + len(value))
		if room < 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		fields.Add(part.FormName(), string(value))
	}
	return nil, errTooLarge
}

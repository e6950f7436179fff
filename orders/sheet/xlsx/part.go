package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

// partName spells the names in an archive one way, as the programs that write them differ.
func partName(name string) string {
	return path.Join("/", strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

// rationed fails once it has given its ration. The XML decoder holds a whole token, however long.
type rationed struct {
	io.Reader

	left int
}

func (r *rationed) Read(p []byte) (int, error) {
	if r.left <= 0 {
		return 0, ErrTooCostly
	}
	n, err := r.Reader.Read(p)
	r.left -= n
	return n, err
}

// walk calls visit for each token of a part, until that fails. Text is valid only during the call.
func walk(part *zip.File, visit func(xml.Token) error) error {
	packed, err := part.Open()
	if err != nil {
		return err
	}
	defer packed.Close()
	source := &rationed{Reader: packed}
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = charset.NewReaderLabel
	// Raw tokens need no stack of open elements, so nesting costs nothing.
	for depth := 0; ; {
		source.left = maxRowBytes
		token, err := decoder.RawToken()
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if errors.Is(err, io.EOF) && depth == 0 {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(token); err != nil {
			return err
		}
	}
}

// walkTags is [walk] for a part that says everything in its opening tags.
func walkTags(part *zip.File, visit func(xml.StartElement) error) error {
	return walk(part, func(token xml.Token) error {
		if tag, opens := token.(xml.StartElement); opens {
			return visit(tag)
		}
		return nil
	})
}

func attribute(tag xml.StartElement, name string) string {
	for _, a := range tag.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

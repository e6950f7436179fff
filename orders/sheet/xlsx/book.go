// Package xlsx reads the values of a workbook row by row, in bounded memory.
// The library that writes Semel's workbooks builds whatever a file describes, so a few kilobytes can ask it for gigabytes.
package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"path"
	"strings"
)

// The limits that callers name to their users.
const (
	MaxColumns = 1000
	MaxSheets  = 256
)

const (
	// maxUnpackedBytes is about what a normal workbook of 20 MiB unpacks to.
	maxUnpackedBytes = 200 << 20
	// maxKeptBytes bounds the text, the cell formats and the merged ranges together.
	maxKeptBytes = 24 << 20
	maxRowBytes  = 1 << 20
	maxParts     = 10_000
	maxRowNumber = 1 << 20
)

// Why a workbook that may be sound is refused. Any other error means that it is damaged.
var (
	ErrTooCostly = errors.New("the workbook holds too much")
	ErrTooWide   = errors.New("a value stands too far to the right")
)

var errDamaged = errors.New("the workbook is damaged")

// book is what the sheets of a workbook share.
type book struct {
	parts    map[string]*zip.File
	texts    sharedTexts
	formats  []format // by style
	from1904 bool

	unpacked, kept budget
}

// budget is how many bytes may still be spent.
type budget int

func (b *budget) spend(size int) error {
	*b -= budget(size)
	if *b < 0 {
		return ErrTooCostly
	}
	return nil
}

// Open returns the visible sheets. It reads through each, so a workbook is refused before any of it is used.
func Open(content []byte) ([]*Sheet, error) {
	// The archive's reader would list every part first.
	if bytes.Count(content, []byte("PK\x01\x02")) > maxParts {
		return nil, ErrTooCostly
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	b := &book{parts: map[string]*zip.File{}, unpacked: maxUnpackedBytes, kept: maxKeptBytes}
	for _, part := range archive.File {
		b.parts[partName(part.Name)] = part
	}
	top, err := b.linksOf("/")
	if err != nil {
		return nil, err
	}
	workbook := top.byKind["officeDocument"]
	related, err := b.linksOf(workbook)
	if err != nil {
		return nil, err
	}
	if err := b.readTexts(related.byKind["sharedStrings"]); err != nil {
		return nil, err
	}
	if err := b.readFormats(related.byKind["styles"]); err != nil {
		return nil, err
	}
	return b.readSheets(workbook, related)
}

// take returns a part, and counts its size. The archive's reader gives no more than that.
func (b *book) take(name string) (*zip.File, error) {
	part := b.parts[name]
	if part == nil {
		return nil, errDamaged
	}
	return part, b.unpacked.spend(int(min(part.UncompressedSize64, maxUnpackedBytes+1)))
}

// links are the names of the parts that one part refers to.
type links struct{ byID, byKind map[string]string }

func (b *book) linksOf(name string) (links, error) {
	const linkBytes = 256
	folder, file := path.Split(name)
	found := links{map[string]string{}, map[string]string{}}
	part, err := b.take(folder + "_rels/" + file + ".rels")
	if err != nil {
		return found, err
	}
	return found, walkTags(part, func(tag xml.StartElement) error {
		id, kind, target := attribute(tag, "Id"), attribute(tag, "Type"), attribute(tag, "Target")
		if !strings.HasPrefix(target, "/") {
			target = folder + target
		}
		found.byID[id] = partName(target)
		found.byKind[path.Base(kind)] = found.byID[id]
		return b.kept.spend(linkBytes + len(id) + len(kind) + len(target))
	})
}

func (b *book) readSheets(workbook string, related links) (sheets []*Sheet, _ error) {
	part, err := b.take(workbook)
	if err != nil {
		return nil, err
	}
	err = walkTags(part, func(tag xml.StartElement) error {
		state := attribute(tag, "state")
		switch {
		case attribute(tag, "date1904") == "1" || attribute(tag, "date1904") == "true":
			b.from1904 = true
		case tag.Name.Local != "sheet" || state == "hidden" || state == "veryHidden":
		case len(sheets) == MaxSheets:
			return ErrTooCostly
		default:
			sheet, err := b.openSheet(attribute(tag, "name"), related.byID[attribute(tag, "id")])
			sheets = append(sheets, sheet)
			return err
		}
		return nil
	})
	return sheets, err
}

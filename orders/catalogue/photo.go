package catalogue

import (
	"net/url"

	"semel/orders/check"
)

// Image is a picture as it is served.
type Image struct {
	MediaType string
	Content   []byte
}

// Photo is a picture in its two sizes.
type Photo struct {
	MediaType    string
	Large, Small []byte
}

// CheckPhotoCount refuses more photos than a product can have.
func CheckPhotoCount(count int) error {
	if count > check.MaxPhotos {
		return check.TooMany("photos of one product", check.MaxPhotos)
	}
	return nil
}

// LinkState says what became of a link to a photo.
type LinkState string

// The states. A link is fetched only after the owner has asked for it, which makes it wanted.
const (
	LinkListed  LinkState = "listed"
	LinkWanted  LinkState = "wanted"
	LinkFetched LinkState = "fetched"
	LinkFailed  LinkState = "failed"
)

// PhotoLink is the address of a photo that an imported file named.
type PhotoLink struct {
	Number      int64
	ProductSlug string
	URL         string
	Failure     string
}

// PhotoLinks count the links by state, to show the progress of fetching them.
type PhotoLinks struct {
	Listed, Wanted, Failed int64

	Failures []PhotoLink // the first few
}

// IsPhotoLink reports whether a text is an address that could be fetched.
func IsPhotoLink(text string) bool {
	link, err := url.Parse(text)
	if err != nil || len(text) > check.MaxURLLength {
		return false
	}
	return (link.Scheme == "http" || link.Scheme == "https") && link.Host != "" && link.User == nil
}

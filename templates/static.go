package templates

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"sync"
)

// StaticRoute is where the stylesheet and scripts are served. The version is in
// the folder's name, so that scripts can import each other by plain names.
const StaticRoute = "/static/:version/:file"

// CacheForGood is the Cache-Control of a file whose address changes with its content.
const CacheForGood = "public, max-age=31536000, immutable"

//go:embed static
var staticFiles embed.FS

var staticFolder = sync.OnceValue(func() string {
	hash := sha256.New()
	// Embedded files cannot fail to be read.
	names, _ := fs.Glob(staticFiles, "static/*")
	for _, name := range names {
		content, _ := staticFiles.ReadFile(name)
		hash.Write(content)
	}
	return "/static/" + hex.EncodeToString(hash.Sum(nil)[:6]) + "/"
})

// Static returns the address of a static file.
func Static(name string) string { return staticFolder() + name }

// StaticHandler serves [StaticRoute]. An address from before an upgrade gets the current file, which must then not be cached.
func StaticHandler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		folder, name := path.Split(r.URL.Path)
		if folder == staticFolder() {
			w.Header().Set("Cache-Control", CacheForGood)
		}
		http.ServeFileFS(w, r, staticFiles, "static/"+name) //nolint:gosec // The name has no slash, and the files are embedded.
	})
}

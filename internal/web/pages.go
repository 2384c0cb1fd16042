package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:embed ui/*.html ui/*.svg ui/css ui/js
var ui embed.FS

// assetPrefix changes with any file of the pages, so a browser may keep them all for good.
var assetPrefix = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = fs.WalkDir(ui, ".", func(name string, _ fs.DirEntry, _ error) error {
		text, _ := ui.ReadFile(name) // a folder has none
		hash.Write(text)
		return nil
	})
	return fmt.Sprintf("/ui/%.6x/", hash.Sum(nil))
})

// isSignInStyles holds for all that can be had without the token.
func isSignInStyles(path string) bool { return path == assetPrefix()+"css/base.css" }

// Not left to the system's table, in which a wrong line would stop modules from loading.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

func routePages(mux *http.ServeMux) {
	for _, pattern := range []string{"/{$}", "/workflows", "/workflows/{id}", "/runs", "/runs/{id}", "/agents", "/tabs/{id}", "/tasks/{id}"} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, _ *http.Request) { servePage(w, http.StatusOK, "index.html") })
	}
	mux.HandleFunc("GET /ui/", serveAsset)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, http.StatusNotFound, fmt.Sprintf("There is no %s at this path. /api/openapi.json lists the routes.", r.Method))
	})
}

func servePage(w http.ResponseWriter, status int, name string) {
	page, _ := ui.ReadFile("ui/" + name) // named by the code, and embedded
	w.Header().Set("Content-Type", contentTypes[".html"])
	w.WriteHeader(status)
	_, _ = w.Write(bytes.ReplaceAll(page, []byte("/ui/"), []byte(assetPrefix())))
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	asset, err := ui.ReadFile("ui/" + strings.TrimPrefix(r.URL.Path, assetPrefix()))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(r.URL.Path)])
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	_, _ = w.Write(asset)
}

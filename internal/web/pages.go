package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"path"
	"time"
)

//go:embed ui/*.html ui/*.svg ui/css ui/js
var ui embed.FS

// signInStyles is all that can be had without the token.
const signInStyles = "/ui/css/base.css"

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
	_, _ = w.Write(page)
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path[1:]
	asset, err := ui.ReadFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(asset)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(asset))
}

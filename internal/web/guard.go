package web

import (
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"roost/internal/web/api"
)

// Trusted Types, with no policy allowed, make the browser refuse every way of turning text into HTML.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

const cookieLife = 365 * 24 * time.Hour // its key ends sooner, with the server

// pageKeyName is that of the header, and for a WebSocket or a link of the query parameter.
const pageKeyName = "Roscoe-Page-Key"

// guard stands before every route.
type guard struct {
	lock api.Lock
	// A browser sends its cookie to every port of a host, so that opens only the
	// pages. The API also needs the page key, which is stored for our origin alone.
	// Both end with the server, as anybody may take its port then.
	cookieKey, pageKey string
	public             *url.URL // nil without --public-url
	next               http.Handler
	spent              sync.Map // the tickets that have been used
}

// parsePublicURL reads an origin as people type it, and spells it as a browser does.
func parsePublicURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" ||
		u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return nil, fmt.Errorf("the public URL must be an origin with no path, such as https://roscoe.example.com, not %q", text)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return &url.URL{Scheme: u.Scheme, Host: strings.TrimSuffix(u.Host, defaultPort)}, nil
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	isAPI := strings.HasPrefix(r.URL.Path, "/api/")
	switch {
	case !isLoopback(r.Host) && !g.isPublic(r.Host):
		refuse(w, http.StatusForbidden, "This server does not answer to that host name. To allow it, start roscoe serve with --public-url.")
	case !g.fromOwnPage(r, isAPI):
		refuse(w, http.StatusForbidden, "Requests from other origins are refused. To allow a proxy's, start roscoe serve with --public-url.")
	case !isAPI && r.Method == http.MethodGet && r.URL.Query().Has("token"):
		g.followLink(w, r)
	case g.signedIn(r, isAPI) || isSignInStyles(r.URL.Path):
		g.next.ServeHTTP(w, r)
	case isAPI:
		header.Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "The token is missing or wrong. It is in serve.lock, and in the link that roscoe serve prints.")
	default:
		servePage(w, http.StatusUnauthorized, "signin.html")
	}
}

// isLoopback takes any port, since a tunnel may end on another than ours.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, strings.ToLower(name))
}

func (g *guard) isPublic(host string) bool {
	return g.public != nil && strings.EqualFold(host, g.public.Host)
}

// fromOwnPage refuses what another site's page makes a browser send. That
// includes pages on other ports of localhost, which get our cookie too.
func (g *guard) fromOwnPage(r *http.Request, isAPI bool) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return isLoopback(r.Host) && origin == "http://"+r.Host || g.public != nil && origin == g.public.String()
	}
	// A link from anywhere may open a page, which does nothing until it is used.
	return !isAPI || slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site"))
}

func matches(text, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(strings.TrimSpace(text)), []byte(secret)) == 1
}

// redeem takes the token, or a ticket for the first time.
func (g *guard) redeem(text string) bool {
	if !g.lock.Issued(text) {
		return matches(text, g.lock.Token)
	}
	_, used := g.spent.LoadOrStore(text, true)
	return !used
}

func (g *guard) signedIn(r *http.Request, isAPI bool) bool {
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return matches(token, g.lock.Token)
	}
	if isAPI && !matches(cmp.Or(r.Header.Get(pageKeyName), r.URL.Query().Get(pageKeyName)), g.pageKey) {
		return false
	}
	return slices.ContainsFunc(r.CookiesNamed(cookieName(r)), func(c *http.Cookie) bool { return matches(c.Value, g.cookieKey) })
}

// cookieName has the port that the browser sees, as cookies do not tell ports apart.
func cookieName(r *http.Request) string { return "roscoe" + (&url.URL{Host: r.Host}).Port() }

// followLink trades the token in an address for a cookie and the page key. A
// ticket that is spent still leads a signed-in browser to its page.
func (g *guard) followLink(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	token := query.Get("token")
	query.Del("token")
	// With two slashes first, the path would name another host.
	page := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, `/\`), RawQuery: query.Encode()}
	if g.redeem(token) {
		proxied := g.isPublic(r.Host) || r.Header.Get("X-Forwarded-Proto") == "https"
		http.SetCookie(w, &http.Cookie{
			Name: cookieName(r), Value: g.cookieKey, Path: "/", MaxAge: int(cookieLife.Seconds()),
			HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: proxied && g.public != nil && g.public.Scheme == "https",
		})
		page.Fragment = "key=" + g.pageKey
	} else if !g.lock.Issued(token) || !g.signedIn(r, false) {
		servePage(w, http.StatusUnauthorized, "signin.html")
		return
	}
	http.Redirect(w, r, page.String(), http.StatusSeeOther)
}

func refuse(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(api.Error{Status: status, Message: detail})
}

package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"roost/internal/roosttest"
	"roost/internal/web/api"
)

// routes lists all that the description has, and the pages, so that a new route is covered too.
func (s *server) routes() [][2]string {
	script := regexp.MustCompile(`/ui/.*\.js`).FindString(s.expect("GET", "/", "", 200, "main.js"))
	all := [][2]string{{"GET", "/"}, {"GET", "/runs/1"}, {"GET", script}, {"GET", "/api/openapi.json"}}
	description := read[struct {
		Paths map[string]map[string]json.RawMessage
	}](s, "/api/openapi.json")
	for path, methods := range description.Paths {
		for method := range methods {
			all = append(all, [2]string{strings.ToUpper(method), regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "1")})
		}
	}
	for _, route := range []string{"/api/runs", "/api/events", "/api/tabs/1/terminal"} {
		if !slices.Contains(all, [2]string{"GET", route}) {
			s.T.Fatalf("the description lacks %s", route)
		}
	}
	return all
}

var upgrade = []string{"Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ=="}

func pageKeyIn(signIn http.Header) string {
	_, key, _ := strings.Cut(signIn.Get("Location"), "#key=")
	return key
}

func TestEveryRouteIsGuarded(t *testing.T) {
	s := serve(roosttest.NewHome(t))
	signIn := s.send("GET", "/?token="+s.Token, "")
	cookie, _, _ := strings.Cut("Cookie: "+signIn.Cookies()[0].String(), ";")
	pageKey := "Roscoe-Page-Key: " + pageKeyIn(signIn.Header)
	own := fmt.Sprintf("Origin: http://127.0.0.1:%d", s.Port)
	for _, route := range s.routes() {
		status := func(headers ...string) int {
			return s.send(route[0], route[1], "{}", append(headers, upgrade...)...).StatusCode
		}
		for _, c := range []struct {
			want    int
			headers []string
		}{
			{401, nil},
			{401, []string{"Authorization: Bearer wrong"}},
			{401, []string{cookie + "x", pageKey, own}},
			{401, []string{"Authorization: Bearer " + signIn.Cookies()[0].Value}},
			{403, []string{s.bearer(), "Host: rebound.example"}},
			{403, []string{s.bearer(), "Host: localhost.example", "Origin: http://localhost.example"}},
			{403, []string{s.bearer(), "Origin: https://other.example"}},
			{403, []string{cookie, pageKey, "Origin: null"}},
			{403, []string{cookie, pageKey, fmt.Sprintf("Origin: http://127.0.0.1:%d", s.Port+1)}},
		} {
			roosttest.Equal(t, fmt.Sprint(route, c.headers), status(c.headers...), c.want)
		}
		if strings.HasPrefix(route[1], "/api/") {
			roosttest.Equal(t, fmt.Sprint(route, " from a page on another port"), status(cookie, pageKey, "Sec-Fetch-Site: same-site"), 403)
			roosttest.Equal(t, fmt.Sprint(route, " from a server on another port, which has been sent the cookie"), status(cookie, own), 401)
		}
		for _, headers := range [][]string{{s.bearer()}, {cookie, pageKey, own}} {
			if got := status(headers...); got == 401 || got == 403 || got == 500 {
				t.Errorf("%s with %q gave %d", route, headers, got)
			}
		}
	}
}

func TestTheLinkMovesTheTokenToACookie(t *testing.T) {
	s := serve(roosttest.NewHome(t))
	for link, page := range map[string]string{"/runs?status=paused&token=": "/runs?status=paused", "//other.example/?token=": "/other.example/"} {
		got := s.send("GET", link+s.Token, "")
		roosttest.Equal(t, "where it leads", got.Header.Get("Location"), page+"#key="+pageKeyIn(got.Header))
		roosttest.Equal(t, "hidden from scripts", got.Cookies()[0].HttpOnly, true)
	}
	for _, link := range []string{"/?token=wrong", "/?token=", "/api/runs?token=" + s.Token} {
		got := s.send("GET", link, "")
		roosttest.Equal(t, link, []int{got.StatusCode, len(got.Cookies())}, []int{401, 0})
	}
	must(t, roosttest.Contains(s.send("GET", "/", "", s.bearer()).Header.Get("Content-Security-Policy"), "default-src 'none'"))
}

func TestALinkForACommandLineSignsInOnce(t *testing.T) {
	s := serve(roosttest.NewHome(t))
	link := strings.TrimPrefix(s.RunURL("1"), s.URL())
	roosttest.Equal(t, "it holds the token", strings.Contains(link, s.Token), false)
	roosttest.Equal(t, "with another nonce", s.send("GET", strings.Replace(link, "=", "=A", 1), "").StatusCode, 401)
	cookie := s.send("GET", link, "").Cookies()[0]
	roosttest.Equal(t, "in another browser", s.send("GET", link, "").StatusCode, 401)
	again := s.send("GET", link, "", "Cookie: "+cookie.Name+"="+cookie.Value)
	roosttest.Equal(t, "in the same browser", again.Header.Get("Location"), "/runs/1")
}

func TestBehindATLSProxy(t *testing.T) {
	proxy := httptest.NewUnstartedServer(nil)
	origin := "https://" + proxy.Listener.Addr().String()
	s := serve(roosttest.NewHome(t), "--public-url", origin+"/")
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: fmt.Sprintf("127.0.0.1:%d", s.Port)})
		r.SetXForwarded()
	}}
	proxy.StartTLS()
	defer proxy.Close()

	client := proxy.Client()
	client.Jar, _ = cookiejar.New(nil)
	response, err := client.Get(s.SignIn(origin, "/"))
	must(t, err)
	response.Body.Close()
	roosttest.Equal(t, "status, and a cookie for TLS alone", []any{response.StatusCode, response.Request.Response.Cookies()[0].Secure}, []any{200, true})
	socket, _, err := websocket.Dial(t.Context(), origin+"/api/tabs/1/terminal?Roscoe-Page-Key="+pageKeyIn(response.Request.Response.Header), &websocket.DialOptions{
		HTTPClient: client, HTTPHeader: http.Header{"Origin": {origin}},
	})
	must(t, err)
	_ = socket.CloseNow()

	must(t, s.stop(syscall.SIGTERM))
	must(t, roosttest.Contains(s.output.String(), s.SignIn(origin, "/")))
	must(t, roosttest.Contains(s.output.String(), "█▀▀▀▀▀█"))
}

func TestAPublicURLAllowsItsOwnHostAlone(t *testing.T) {
	s := serve(roosttest.NewHome(t), "--public-url", "HTTPS://Roscoe.example:443")
	for headers, want := range map[[2]string]int{
		{"Host: roscoe.example", "Origin: https://roscoe.example"}:   200,
		{"Host: roscoe.example", "Origin: http://roscoe.example"}:    403,
		{"Host: a.roscoe.example", "Origin: https://roscoe.example"}: 403,
	} {
		roosttest.Equal(t, fmt.Sprint(headers), s.send("GET", "/api/runs", "", s.bearer(), headers[0], headers[1]).StatusCode, want)
	}
}

func TestNoPathReachesOutsideTheWorkflowFolders(t *testing.T) {
	s := serve(roosttest.NewHome(t))
	const private = "id: private\ndescription: outside-text\ninitial: a\nstates: {a: {type: end, outside-text: 1}}\n"
	outside := s.Write("private.workflow.yaml", private)
	s.addTo("unregistered", private)
	s.add("id: parent\ninitial: a\nstates:\n  a: {type: workflow, workflow: ../../private.workflow.yaml, next: b}\n  b: {type: end}\n")
	must(t, os.Symlink(outside, s.Path(".roscoe/workflows/linked.workflow.yaml")))

	seen := s.expect("GET", "/api/workflows", "", 200, "parent") + s.expect("GET", "/api/workflows/parent", "", 200, "workflow folders")
	seen += s.expect("POST", "/api/runs", `{"workflow":"parent"}`, 400, "workflow folders")
	for _, id := range []string{"linked", "../../private", "../../private.workflow.yaml", outside, "private\x00"} {
		request, _ := json.Marshal(api.StartRequest{Workflow: id})
		seen += s.expect("GET", "/api/workflows/"+url.PathEscape(id), "", 404, "") + s.expect("POST", "/api/runs", string(request), 404, "")
	}
	for _, route := range []string{"/api/workflows?", "/api/workflows/private?", "/api/events?workflows=true&"} {
		seen += s.expect("GET", route+"project="+url.QueryEscape(s.Path("unregistered")), "", 404, "not a registered project")
	}
	seen += s.send("GET", "/ui/..%2f..%2fprivate.workflow.yaml", "", s.bearer()).text
	if strings.Contains(seen, "outside-text") {
		t.Fatalf("a file outside the folders was read:\n%s", seen)
	}
}

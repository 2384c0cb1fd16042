package web

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"roost/internal/config"
	"roost/internal/version"
	"roost/internal/web/api"
	"roost/internal/wire"
	"roost/internal/workflow"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

const (
	// maxBody has room for one node's largest output, escaped.
	maxBody      = 64 << 20
	bodyPatience = time.Minute
)

// server has what the routes share.
type server struct {
	home   string
	roost  config.Paths
	engine *workflow.Engine
	log    *slog.Logger
	api    huma.API
}

// none is the input of a route that takes nothing, and with that of one that takes only a body.
type (
	none        struct{}
	with[B any] struct{ Body B }
)

func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		var named []string
		for _, cause := range causes {
			// Not the value, which may hold the caller's environment.
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				named = append(named, detail.Location+": "+detail.Message)
			}
		}
		if status == http.StatusUnprocessableEntity {
			status = http.StatusBadRequest
		}
		return &api.Error{Status: status, Message: cmp.Or(strings.Join(named, "; "), message)}
	}
}

// Description returns the API's OpenAPI description.
func Description() *huma.OpenAPI {
	s := &server{}
	s.routes()
	return s.api.OpenAPI()
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	s.api = humago.New(mux, huma.Config{
		OpenAPIPath: "/api/openapi", Formats: huma.DefaultFormats, DefaultFormat: "application/json", RejectUnknownQueryParameters: true,
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0", Info: &huma.Info{Title: "Roscoe", Version: version.Number},
			Security: []map[string][]string{{"token": {}}},
			Components: &huma.Components{
				Schemas:         huma.NewMapRegistry("#/components/schemas/", schemaName),
				SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer", Description: "The token in serve.lock."}},
			},
		},
	})
	route(s, http.MethodGet, "/server", "Describe the server", s.identify)
	s.routeWorkflows()
	s.routeRuns()
	s.routeEvents()
	s.routeRoost()
	s.routeTerminal(mux)
	routePages(mux)
	return mux
}

// schemaName keeps apart the types of the two products that share a name.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if from := path.Base(t.PkgPath()); from == "wire" || from == "agent" {
		return "Roost" + t.Name()
	}
	return huma.DefaultSchemaNamer(t, hint)
}

func schemaOf[T any](s *server) *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

func operation(method, path, summary string) huma.Operation {
	return huma.Operation{
		OperationID: huma.GenerateOperationID(method, path, none{}), Method: method, Path: "/api" + path, Summary: summary,
		Tags: strings.Split(path, "/")[1:2], MaxBodyBytes: maxBody, BodyReadTimeout: bodyPatience,
	}
}

// route serves a function as JSON, and adds it to the description.
func route[I, O any](s *server, method, path, summary string, handle func(context.Context, *I) (O, error)) {
	huma.Register(s.api, operation(method, path, summary), func(ctx context.Context, in *I) (*with[O], error) {
		out, err := handle(ctx, in)
		if err != nil {
			refusal := describe(err)
			if refusal.Status == http.StatusInternalServerError {
				s.log.Error("a request failed", "method", method, "path", path, "error", err)
			}
			return nil, refusal
		}
		return &with[O]{out}, nil
	})
}

// describe gives an error its status.
func describe(err error) *api.Error {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal
	}
	refusal := &api.Error{Status: http.StatusInternalServerError, Message: err.Error()}
	var ofSession *wire.Error
	switch {
	case errors.As(err, &refusal.Faults), errors.Is(err, workflow.ErrInvalid):
		refusal.Status = http.StatusBadRequest
	case errors.Is(err, runs.ErrNotFound), errors.Is(err, format.ErrNotFound):
		refusal.Status = http.StatusNotFound
	case errors.Is(err, workflow.ErrConflict):
		refusal.Status = http.StatusConflict
	case errors.Is(err, context.Canceled):
		refusal.Status, refusal.Message = http.StatusServiceUnavailable, "the server is stopping"
	case errors.Is(err, wire.ErrConnection):
		refusal.Status, refusal.Code, refusal.Message = http.StatusBadGateway, "no-session", "Roost is not running."
	case errors.As(err, &ofSession):
		refusal.Code, refusal.Message = string(ofSession.Code), ofSession.Message
		refusal.Status = cmp.Or(sessionStatuses[ofSession.Code], http.StatusConflict)
	}
	return refusal
}

var sessionStatuses = map[wire.Code]int{
	wire.NotFound: http.StatusNotFound, wire.Forbidden: http.StatusForbidden, wire.Internal: http.StatusInternalServerError,
	wire.InvalidParam: http.StatusBadRequest, wire.MissingParam: http.StatusBadRequest, wire.TooLarge: http.StatusBadRequest,
}

func badRequest(err error) error {
	return &api.Error{Status: http.StatusBadRequest, Message: err.Error()}
}

func (s *server) identify(context.Context, *none) (api.Server, error) {
	server := api.Server{Version: version.Number, PID: os.Getpid(), Home: s.home}
	if dir, err := os.Getwd(); err == nil {
		server.Project = format.ProjectRoot(dir)
	}
	return server, nil
}

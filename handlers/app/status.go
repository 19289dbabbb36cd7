package app

import (
	"context"
	"errors"
	"net/http"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/query"
	"turnlog/search/roots"
)

var statuses = []struct {
	status int
	errs   []error
}{
	{http.StatusBadRequest, []error{query.ErrTooLong, roots.ErrBadRoot}},
	{http.StatusNotFound, []error{catalog.ErrNotFound}},
	{http.StatusConflict, []error{parse.ErrChanged, roots.ErrNotSettable, search.ErrNoKeeper}},
	{http.StatusServiceUnavailable, []error{index.ErrDamaged, index.ErrClosed, context.Canceled}},
}

// Status returns the HTTP status for an error of the services, on the site and in the API alike.
func Status(err error) int {
	for _, kind := range statuses {
		for _, known := range kind.errs {
			if errors.Is(err, known) {
				return kind.status
			}
		}
	}
	return http.StatusInternalServerError
}

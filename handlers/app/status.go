package app

import (
	"context"
	"errors"
	"net/http"

	"turnlog/handlers/shares"
	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/catalog"
	"turnlog/search/changes"
	"turnlog/search/index"
	"turnlog/search/marks"
	"turnlog/search/query"
	"turnlog/search/roots"
	"turnlog/search/usage"
	"turnlog/views/export"
)

var statuses = []struct {
	status int
	errs   []error
}{
	{http.StatusBadRequest, []error{query.ErrTooLong, roots.ErrBadRoot, export.ErrNoTurns, marks.ErrTitleTooLong, marks.ErrNoteTooLong}},
	{http.StatusNotFound, []error{catalog.ErrNotFound, ErrNoSession}},
	{http.StatusConflict, []error{parse.ErrChanged, roots.ErrNotSettable, search.ErrNoKeeper}},
	{http.StatusRequestEntityTooLarge, []error{shares.ErrTooLarge, changes.ErrTooLong}},
	{http.StatusServiceUnavailable, []error{index.ErrDamaged, index.ErrClosed, context.Canceled, ErrNotReadYet}},
}

// Status returns the HTTP status for an error of the services, on the site and in the API alike.
func Status(err error) int {
	if _, ok := errors.AsType[usage.PriceFileError](err); ok {
		return http.StatusConflict
	}
	if _, ok := errors.AsType[*AmbiguousError](err); ok {
		return http.StatusConflict
	}
	for _, kind := range statuses {
		for _, known := range kind.errs {
			if errors.Is(err, known) {
				return kind.status
			}
		}
	}
	return http.StatusInternalServerError
}

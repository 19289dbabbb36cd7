package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/search/roots"
)

const maxConfigBytes = 1 << 20

// Config is the answer of /api/config.
type Config struct {
	SessionsRoot string            `json:"sessionsRoot"` // the one in force, whoever chose it
	Roots        []string          `json:"roots"`        // the further ones in the settings
	Names        map[string]string `json:"names"`        // of those, by path
}

func (a *api) config(c echo.Context) error {
	return c.JSON(http.StatusOK, Config{SessionsRoot: a.mainRoot(), Roots: append([]string{}, a.Setup.Settings().Roots...), Names: a.Setup.Names()})
}

func (a *api) mainRoot() string { return a.Setup.Roots()[0].Dir }

// changeConfig answers once the new roots are indexed, so that the next request sees them.
func (a *api) changeConfig(c echo.Context) error {
	change, err := readChange(c)
	if err != nil {
		return err
	}
	if err := a.ApplySettings(change); err != nil {
		return err
	}
	if _, err := a.lib.Refresh(c.Request().Context(), false); err != nil {
		return fmt.Errorf("the settings were saved, but the index is not up to date: %w", err)
	}
	return a.config(c)
}

func readChange(c echo.Context) (change roots.Change, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxConfigBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return change, refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB: send only the paths", maxConfigBytes>>20)
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err != nil || !json.Valid(body) || decoder.Decode(&change) != nil || change == (roots.Change{}) {
		return change, refuse(http.StatusBadRequest, `send JSON with any of these fields: {"sessionsRoot": "/a/folder", "roots": ["/another"], "names": {"/another": "laptop"}}`)
	}
	return change, nil
}

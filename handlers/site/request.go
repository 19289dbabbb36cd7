package site

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnlog/search/catalog"
	"turnlog/search/query"
	"turnlog/views"
	"turnlog/views/export"
	"turnlog/views/transcript"
)

// request is an Echo context, and what every page reads from it.
type request struct {
	echo.Context
	now       time.Time
	options   transcript.Options
	badToggle error
	badQuery  error // why options has no Query although the address has one
}

// handler adapts a page to Echo. A panic becomes an error page like any other.
func handler(handle func(*request) error) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause == http.ErrAbortHandler {
				panic(cause)
			} else if cause != nil {
				debug.PrintStack()
				err = fmt.Errorf("a fault in turnlog: %v", cause)
			}
		}()
		r := newRequest(c)
		if r.badToggle != nil {
			return badRequest("The address is not understood", "In it, "+r.badToggle.Error()+".")
		}
		return handle(r)
	}
}

func newRequest(c echo.Context) *request {
	r := &request{Context: c, now: time.Now()}
	r.options, r.badToggle = transcript.ReadOptions(c.QueryParams())
	if text := c.QueryParam("q"); strings.TrimSpace(text) != "" {
		strict, badStrict := export.ReadFlag(c.QueryParams(), "strict", false)
		how := query.Options{Strict: strict, Newest: c.QueryParam("sort") == "newest", Typing: c.Request().Header.Get(views.TypingHeader) != ""}
		r.options.Query, r.badQuery = query.Parse(text, r.now, how)
		r.options.ResultsPage, r.badToggle = min(r.number("results"), lastPage), cmp.Or(r.badToggle, badStrict)
	}
	return r
}

func (r *request) ctx() context.Context { return r.Request().Context() }

func (r *request) isPartial() bool { return r.Request().Header.Get("HX-Request-Type") == "partial" }

// target is the id of the element that a partial is for, and empty for a whole page.
func (r *request) target() string {
	if !r.isPartial() {
		return ""
	}
	_, id, _ := strings.Cut(r.Request().Header.Get("HX-Target"), "#")
	return id
}

// number reads a parameter that counts something. Anything else gives 0.
func (r *request) number(name string) int {
	n, err := strconv.ParseInt(r.QueryParam(name), 10, 32)
	if err != nil {
		return 0
	}
	return max(0, int(n))
}

// page is the number of a list's page, from 1.
func (r *request) page() int { return min(max(1, r.number("page")), lastPage) }

const lastPage = 1 << 20 // keeps offsets far from overflowing

// pageOf returns the requested page of a list and its number, or the last if there are fewer.
func pageOf[T any](r *request, all []T, perPage int) ([]T, int) {
	page := min(r.page(), max(0, len(all)-1)/perPage+1)
	return all[(page-1)*perPage : min(page*perPage, len(all))], page
}

// render answers with HTML, of which nothing is sent unless all of it could be drawn.
func (r *request) render(status int, parts ...templ.Component) error {
	var html bytes.Buffer
	if err := templ.Join(parts...).Render(r.ctx(), &html); err != nil {
		return err
	}
	header := r.Response().Header()
	header.Add("Vary", "HX-Request-Type, HX-Target, "+views.TypingHeader)
	header.Set("Content-Length", strconv.Itoa(html.Len()))
	return r.HTMLBlob(status, html.Bytes())
}

// view is a page, and what it asks of the sidebar.
type view struct {
	views.Page
	status  int              // 200 unless set
	current *catalog.Session // to point out in the tree
	date    string           // to open the tree at
	results *views.Results   // if the page has searched already
}

// show answers with the whole document, or for htmx with the main panel alone.
func (s *site) show(r *request, v view) error {
	v.Options = r.options
	if v.status == 0 {
		v.status = http.StatusOK
	}
	if r.isPartial() {
		parts := []templ.Component{views.Panel(v.Page)}
		if v.results != nil {
			parts = append(parts, views.Swap("#results", "innerHTML", views.ResultList(*v.results)))
		}
		return r.render(v.status, parts...)
	}
	if v.results == nil {
		v.results = new(s.resultsBeside(r))
	}
	return r.render(v.status, views.Document(v.Page, views.Sidebar{
		Tree:    s.tree(r, v.current, v.date),
		Results: *v.results,
		Status:  s.lib.Status(),
		Waits:   s.lib.Snapshot().Waits(r.now),
	}))
}

func (s *site) tree(r *request, current *catalog.Session, open ...string) views.Tree {
	if current != nil && current.Version != nil {
		current = s.lib.Snapshot().Session(current.MainKey())
	}
	return views.Tree{Calendar: s.currentCalendar(), Options: r.options.Unsearched(), Now: r.now, Current: current, Open: open}
}

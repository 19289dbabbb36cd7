//go:build !windows

package service

import "errors"

// Detach is for Windows. Elsewhere the manager runs the service in the background.
func Detach(string) error { return errors.New("--detach is only for Windows") }

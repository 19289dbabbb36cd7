package shares

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	// MaxBytes bounds a share, by export.Weight.
	MaxBytes = 32 << 20

	day       = 24 * time.Hour
	maxExpiry = 365 * day
	// DefaultExpiry is how long a link works unless its owner says.
	DefaultExpiry = "7d"
)

// ErrTooLarge is the refusal of a share that is past MaxBytes.
var ErrTooLarge = fmt.Errorf("a share holds up to %d MiB: choose fewer turns, leave out tools or images, or send a file", MaxBytes>>20)

// ParseExpiry reads how long a link is to work: "7d", "12h" or "30m".
func ParseExpiry(text string) (time.Duration, error) {
	life, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		life = time.Duration(days) * day
	}
	if err != nil || life <= 0 || life > maxExpiry {
		return 0, errors.New("a link expires after a time such as 30m, 12h or 7d, and 365d at the most")
	}
	return life, nil
}

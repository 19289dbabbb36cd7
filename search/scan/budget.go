package scan

import (
	"fmt"
	"math"
	"os"
	"strconv"
)

const unlimited = math.MaxInt

// BudgetVariable sets the WatchBudget. With a number, any system watches the way that macOS does.
const BudgetVariable = "TURNLOG_MAX_WATCHES"

// WatchBudget is how many folders, with the files in them, may be watched. The rest are polled.
func WatchBudget() int {
	budget, _ := readBudget() // Watch reports a bad value
	return budget
}

func readBudget() (int, error) {
	text := os.Getenv(BudgetVariable)
	if text == "" {
		return systemBudget(), nil
	}
	budget, err := strconv.Atoi(text)
	if err != nil || budget < 0 {
		return systemBudget(), fmt.Errorf("%s is ignored, since %q is not a whole number from 0 up", BudgetVariable, text)
	}
	return budget, nil
}

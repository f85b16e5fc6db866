//go:build !race

package testbox

const raceEnabled = false

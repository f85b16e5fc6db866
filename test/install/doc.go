// Package install tests the packages in dist/ and "go install", outside the checkout.
// Run it with "make test-install".
package install

// Package layout has only tests. They hold the module to its architecture.
package layout

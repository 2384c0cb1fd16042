// Package version names the build that all of Roost's programs share.
package version

// Number is what --version, identify and TERM_PROGRAM_VERSION report.
const Number = "0.1.0"

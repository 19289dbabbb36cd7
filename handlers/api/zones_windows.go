package api

// Windows has no database of time zones in which Go could look up /api/usage's tz.
import _ "time/tzdata"

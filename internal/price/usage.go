package price

// Usage counts tokens by the five kinds that are priced apart.
type Usage struct {
	Input        int64 `json:"input"`
	Output       int64 `json:"output"`
	CacheRead    int64 `json:"cache_read"`
	CacheWrite5m int64 `json:"cache_write_5m"`
	CacheWrite1h int64 `json:"cache_write_1h"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Input += other.Input
	u.Output += other.Output
	u.CacheRead += other.CacheRead
	u.CacheWrite5m += other.CacheWrite5m
	u.CacheWrite1h += other.CacheWrite1h
}

// CacheWrite counts both kinds of write.
func (u Usage) CacheWrite() int64 { return u.CacheWrite5m + u.CacheWrite1h }

// Prompt counts all that the model read.
func (u Usage) Prompt() int64 { return u.Input + u.CacheRead + u.CacheWrite() }

// Total counts every token.
func (u Usage) Total() int64 { return u.Prompt() + u.Output }

"""Judging evidence: fast, pure, and the only stage that knows about points."""

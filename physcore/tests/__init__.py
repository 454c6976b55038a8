"""Tests of the library. They are left out of the wheel."""

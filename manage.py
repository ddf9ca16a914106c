#!/usr/bin/env python
"""Takes the same words as `kb`."""

from kb.cli import main

if __name__ == "__main__":
    main()

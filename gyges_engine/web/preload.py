"""What the static board imports before `local/snapshot.js` copies Python's memory.

These are the slowest imports that load no shared library. The standard modules are pydantic's.
"""

# ruff: noqa: F401
import decimal
import fractions
import importlib.metadata
import ipaddress
import logging
import secrets
import uuid
import zoneinfo

import annotated_types
import typing_extensions
import typing_inspection.introspection

import gyges_engine.analysis.puzzles
import gyges_engine.kernel.api.network
import gyges_engine.kernel.api.proof
import gyges_engine.kernel.api.rules
import gyges_engine.kernel.api.search
import gyges_engine.solver.solver
import gyges_engine.store.browser_folder

#pragma once

// RDKit::Canon::rankMolAtoms. Its header has no include guard.
#include <GraphMol/new_canon.h>

#pragma once

#include "core/bound/dual.hpp"

// Found by random search for the tightest bound in so many sweeps, on molecules under unit and chemical
// costs. Any values give a valid bound; changing those that a search uses changes what ged_approx returns.
namespace ged {

// Each row: sweeps, first heat, cooling, momentum, column momentum, overshoot, bias, column bias,
// first arc price, first slot price.

// For refuting a pair as cheaply as possible.
inline constexpr Schedule kScreeningSchedules[] = {
    {4, 705, 541, 1023, 800, 1100, 3000, 126, 350, 200},
    {8, 895, 621, 831, 618, 1000, 2509, 70, 215, 138},
    {20, 712, 851, 811, 828, 374, 1627, 35, 360, 177},
};

// At the root of a search, and from the parent's prices at every other node.
inline constexpr Schedule kSmallRoot{12, 900, 720, 770, 760, 600, 1900, 34, 330, 170};
inline constexpr Schedule kQuickRoot{20, 640, 860, 860, 660, 300, 1700, 35, 200, 122};
inline constexpr Schedule kQuickBranch{18, 300, 897, 810, 842, 214, 2900, 25, 0, 0};
inline constexpr Schedule kThoroughRoot{48, 542, 944, 850, 860, 324, 1251, 26, 496, 81};
inline constexpr Schedule kThoroughBranch{17, 300, 889, 790, 872, 143, 2489, 45, 0, 0};

}  // namespace ged

# SPDX-License-Identifier: GPL-2.0-only
# Goals that scripts carry out.

"""Word alignment: IBM-1, then an HMM, both directions trained by agreement (Liang et al. 2006)."""

package sample

// Covariance is scaled by the square of the lists' length, and so is exact for goals.
func Covariance(x, y []float64) float64 {
	var sumX, sumY, products float64
	for i := range x {
		sumX, sumY, products = sumX+x[i], sumY+y[i], products+x[i]*y[i]
	}
	return float64(len(x))*products - sumX*sumY
}

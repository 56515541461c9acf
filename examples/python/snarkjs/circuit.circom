pragma circom 2.0.0;

// The prover knows x and y whose sum and product are public.
template SumAndProduct() {
    signal input x, y;
    signal output sum <== x + y;
    signal output product <== x * y;
}

component main = SumAndProduct();

//! Dot products of signed bytes from -127 to 127, with the widest instructions that the processor has.

use std::array;

/// Of the query with each of the first `N` rows. Several at once share the work on the query.
pub fn dots<const N: usize>(rows: &[u8], query: &[u8]) -> [i32; N] {
    let rows = array::from_fn(|row| &rows[row * query.len()..][..query.len()]);
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: this processor has AVX2.
        return unsafe { with_avx2(rows, query) };
    }
    rows.map(|row| plain(row, query))
}

/// The compiler vectorises this for the least that the target has.
fn plain(row: &[u8], query: &[u8]) -> i32 {
    row.iter().zip(query).map(|(a, b)| i32::from(i16::from(a.cast_signed()) * i16::from(b.cast_signed()))).sum()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<const N: usize>(rows: [&[u8]; N], query: &[u8]) -> [i32; N] {
    use std::{arch::x86_64::*, mem::transmute};

    /// A scan reads the rows in the order that they lie in.
    const FETCHED_AHEAD: usize = 3072;
    // SAFETY: any 32 bytes are a vector.
    let vector = |bytes: [u8; 32]| unsafe { transmute::<[u8; 32], __m256i>(bytes) };
    let (chunks, rest) = query.as_chunks::<32>();
    let row_chunks = rows.map(|row| &row.as_chunks::<32>().0[..chunks.len()]);
    let mut sums = [_mm256_setzero_si256(); N];
    for (at, &chunk) in chunks.iter().enumerate() {
        let b = vector(chunk);
        for row in 0..N {
            if row % 2 == 0 {
                _mm_prefetch::<_MM_HINT_T0>(rows[0].as_ptr().wrapping_add(FETCHED_AHEAD + (at * N + row) * 32).cast());
            }
            // The instruction wants one side unsigned, so that side's signs move to the other.
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(b), _mm256_sign_epi8(vector(row_chunks[row][at]), b));
            sums[row] = _mm256_add_epi32(sums[row], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    }
    // SAFETY: any vector is eight integers.
    let mut products = sums.map(|sum| unsafe { transmute::<__m256i, [i32; 8]>(sum) }.iter().sum());
    if !rest.is_empty() {
        for (product, row) in products.iter_mut().zip(rows) {
            *product += plain(&row[chunks.len() * 32..], rest);
        }
    }
    products
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_and_value_gives_the_plain_products() {
        let mut random = fastrand::Rng::with_seed(9);
        for length in 1..400 {
            let mut value = |_| if random.bool() { random.i8(-127..) } else { random.choice([-127, 127]).unwrap() };
            let [rows, query]: [Vec<u8>; 2] =
                [4 * length, length].map(|length| (0..length).map(&mut value).map(i8::cast_unsigned).collect());
            let expected: Vec<i32> = rows.chunks(length).map(|row| plain(row, &query)).collect();
            assert_eq!(dots::<4>(&rows, &query), expected[..], "{length}");
            assert_eq!(dots::<1>(&rows, &query), expected[..1], "{length}");
        }
    }
}

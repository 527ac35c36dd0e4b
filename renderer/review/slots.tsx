// What the rest of the window mounts.
import './review.css';

export { ReviewList } from './ReviewList.tsx';
export { ReviewStart } from './ReviewStart.tsx';
export { SaveCheck } from './SaveCheck.tsx';
export { Verdict } from './Verdict.tsx';
